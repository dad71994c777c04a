//! Libraries that come with an [`Outline`]. A member gets its object when it is first named, and a file its scope then.

use std::mem;

use goesc_syntax::{Outline, Outlined, Symbol};

use crate::{Checker, GoVersion, ObjectId, PackageId, PackageSource};

/// What is left to read of a package.
pub(crate) struct Unread {
    outline: Outline<'static>,
    version: GoVersion,
    /// For each group of declarations.
    is_read: Vec<bool>,
}

impl Checker<'_> {
    pub(super) fn add_outlined_package(&mut self, source: &PackageSource, outline: Outline<'static>) -> PackageId {
        let package = self.new_library(source, Symbol::new(outline.package_name));
        let is_read = vec![false; outline.group_count as usize];
        self.packages[package].unread = Some(Unread { outline, version: source.version, is_read });
        self.collect_links(package, outline.links());
        package
    }

    /// What a name means in a package's scope.
    pub(crate) fn member_named(&mut self, package: PackageId, name: Symbol) -> Option<ObjectId> {
        if let Some(&member) = self.packages[package].scope.get(&name) {
            return Some(member);
        }
        self.read_group(package, self.packages[package].unread.as_ref()?.outline.group_of(name)?);
        self.packages[package].scope.get(&name).copied()
    }

    /// Completes a package's lists of members and imports, and its scope.
    pub(crate) fn read_all_members(&mut self, package: PackageId) {
        let Some(unread) = &self.packages[package].unread else { return };
        (0..unread.outline.group_count).for_each(|group| self.read_group(package, group));
        self.read_all_imports(package);
        self.packages[package].unread = None;
        let mut members = mem::take(&mut self.packages[package].members);
        members.sort_by_key(|&member| self.member_number(member));
        self.packages[package].members = members;
    }

    pub(crate) fn read_all_imports(&mut self, package: PackageId) {
        (0..self.packages[package].files.len()).for_each(|number| self.read_head(package, number));
    }

    fn read_group(&mut self, package: PackageId, group: u32) {
        let super::Package { unread: Some(unread), files, .. } = &mut self.packages[package] else { return };
        if mem::replace(&mut unread.is_read[group as usize], true) {
            return;
        }
        let mut methods = Vec::new();
        for Outlined { file_number, first_member, decl } in unread.outline.group(self.parser, files, group) {
            self.read_head(package, file_number);
            self.packages[package].next_member = first_member;
            self.in_file(decl.file, |checker| checker.collect_skimmed(decl, &mut methods));
        }
        self.attach_methods(package, methods);
    }

    fn read_head(&mut self, package: PackageId, number: usize) {
        if let super::Package { unread: Some(unread), files, .. } = &self.packages[package]
            && !self.files.contains_key(&files[number])
        {
            self.add_skimmed_file(package, unread.version, unread.outline.head(self.parser, files, number));
        }
    }
}
