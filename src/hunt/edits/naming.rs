//! Names for what an edit declares, which must mean nothing else.

use std::fs;

use super::place::Place;
use crate::hunt::syntax::Node;

impl<'a> Place<'_, 'a> {
    /// A name for a variable that the function doesn't mention.
    pub fn fresh_name(&self, wish: &str) -> String {
        self.fresh_name_in(self.node, wish)
    }

    pub fn fresh_name_in(&self, node: Node<'a>, wish: &str) -> String {
        let text = self.text_of(self.syntax.outwards(node).last().unwrap_or(node).span());
        unused_name(wish, |name| words_in(&text, name).next().is_some())
    }

    /// A name that no file of the package mentions.
    pub fn fresh_global_name(&self, wish: &str) -> String {
        let files = self.hunter.program.checker().files(self.package());
        let mut texts = self.unread_files();
        texts.extend(files.iter().map(|file| self.text_of(self.hunter.sources().file(file.id).span())));
        unused_name(wish, |name| texts.iter().any(|text| words_in(text, name).next().is_some()))
    }

    /// Whether a file that the trial won't check has this name in it.
    pub fn is_named_elsewhere(&self, name: &str) -> bool {
        self.unread_files().iter().any(|text| words_in(text, name).next().is_some())
    }

    /// The Go files in the package's folder that are no part of this build: tests, or those for other systems.
    fn unread_files(&self) -> Vec<String> {
        let path = |pos| self.hunter.location(pos).map(|at| self.session.finder.locate(at.file.as_str()));
        let read: Vec<_> = self.hunter.files().iter().filter_map(|file| path(file.package.pos)).collect();
        let entries = path(self.pos).and_then(|file| fs::read_dir(file.parent()?).ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let unread = paths.filter(|path| path.extension().is_some_and(|it| it == "go") && !read.contains(path));
        unread.filter_map(|path| fs::read_to_string(path).ok()).collect()
    }
}

/// The offsets at which `word` stands in `text`, as a whole name.
pub fn words_in<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let found = text.match_indices(word).map(|(at, _)| at);
    found.filter(move |&at| !text[..at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name))
}

pub fn unused_name(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [wish.to_owned()].into_iter().chain((2..).map(|number| format!("{wish}{number}")));
    names.find(|name| !is_taken(name)).expect("a text has only so many names")
}

/// `errInvalidFormat`, from `err` and `invalid format: see above`.
pub fn camel_case(start: &str, phrase: &str) -> String {
    const MOST_WORDS: usize = 4;
    let words = phrase.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS);
    words.fold(start.to_owned(), |name, word| {
        let (first, rest) = word.split_at(1);
        let first = if name.is_empty() { first.to_lowercase() } else { first.to_uppercase() };
        name + &first + rest
    })
}
