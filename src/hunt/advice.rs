//! What to change, in words, where there is no edit to show. `tests/cli/advice` has programs that take this advice.
//!
//! Advice must fit its place. It names a loop only if there is one, asks for another signature only if nothing fixes that,
//! and is given for an escape only if it closes every route.

use goesc_analysis::{Ending, Exit};
use goesc_check::{TypeId, TypeKind, Types};
use goesc_ir::{FuncId, FuncKind, SiteKind};
use goesc_syntax::Pos;
use hashbrown::HashSet;

use super::measured::Lifetime;
use super::path::EscapePath;
use super::syntax::Node;
use super::{Allocation, Demand, Hunter, short_name};

const USE_STRCONV: &str = "On a hot path, do without fmt: build the text in a reused []byte with append and \
    strconv.AppendInt or its kin, and write that.";
const SENTINEL: &str = "Return errors that are made once, as package variables. Details can go in another result.";
const STAY_WITH_BYTES: &str = "Stay with []byte, in a buffer that is reused, and make no string of it: append does the \
    work of +, and package bytes that of strings.";
const LIVES_ON: &str = "If these objects live on, make many at once, by taking them from one slice of values. If you \
    know when each is done with, hand it back to a sync.Pool or a free list.";
const IN_POOL: &str = "A pool makes one only when it is empty. See that every Get is followed by a Put, on all paths.";
const STRING_LIVES_ON: &str = "The string is kept, so it needs memory of its own. If the same texts recur, look them up \
    in a map of those already made. Otherwise convert a larger piece once, and slice that.";
const CLONE_THE_PART: &str =
    "Only a part is kept, and that keeps the whole string alive. Keep strings.Clone of the part.";

/// The advice for library functions, by the prefixes of their names.
const FOR_LIBRARY: &[(&[&str], &str)] = &[
    (&["errors.New", "fmt.Errorf"], SENTINEL),
    (&["errors.As"], "Use errors.AsType, which returns the error and needs no pointer to it."),
    (&["fmt.Sscan", "fmt.Fscan", "fmt.Scan"], "On a hot path, parse with strings.Cut and strconv in place of fmt."),
    (&["fmt.Print", "fmt.Fprint", "fmt.Sprint", "fmt.Append"], USE_STRCONV),
    (
        &["log/slog.Debug", "log/slog.Info", "log/slog.Warn", "log/slog.Error", "log/slog.(*Logger)."],
        "Call LogAttrs with typed attributes such as slog.Int, which need no box. If the level is often off, ask \
         Enabled first.",
    ),
    (
        &["encoding/binary.Write"],
        "Use binary.Append, or a method such as binary.BigEndian.AppendUint32, with a buffer that is reused.",
    ),
    (
        &["encoding/binary.Read"],
        "Read into a buffer that is reused, and decode it with binary.BigEndian.Uint32 or its kin.",
    ),
    (
        &["sort.Slice", "sort.Sort", "sort.Stable"],
        "Sort with slices.SortFunc or slices.SortStableFunc, which need no interface and let nothing escape.",
    ),
    (
        &["strings.Split", "strings.Fields", "bytes.Split", "bytes.Fields"],
        "Take the parts one at a time, with Cut, SplitSeq or FieldsSeq, and no slice is needed to hold them.",
    ),
    (
        &["strconv.Itoa", "strconv.Format", "strconv.Quote"],
        "Use the Append form, such as strconv.AppendInt, with a buffer that is reused.",
    ),
    (
        &["strconv.Parse", "strconv.Atoi"],
        "It allocates only the error for a text that it refuses. If that is common, test the first byte before the call.",
    ),
    (&["time.Time.Format"], "Use AppendFormat, with a buffer that is reused."),
    (
        &["strings.(*Builder).Write", "bytes.(*Buffer).Write"],
        "Call Grow with the final size first, so that the buffer is allocated once.",
    ),
    (&["bufio.(*Scanner).Text"], "Use Bytes in place of Text: it lends the scanner's own buffer."),
    (&["net/url.(*URL).Query"], "Each call parses the whole query again. Call it once, and keep the result."),
    (
        &["reflect.(*MapIter).Key", "reflect.(*MapIter).Value"],
        "Make one Value with reflect.New, and fill it for each entry with SetIterKey or SetIterValue.",
    ),
];

/// Library functions that have done with their arguments when they return, though Go's analysis can't tell.
const BORROWERS: &[&str] = &[
    "fmt.Print",
    "fmt.Fprint",
    "fmt.Sprint",
    "fmt.Append",
    "fmt.Sscan",
    "fmt.Fscan",
    "io.Read",
    "bufio.(*Reader).Read",
    "bufio.(*Writer).Write",
    "encoding/binary.",
    "encoding/json.Marshal",
    "encoding/json.(*Encoder).Encode",
];

/// Methods that the standard library looks for in any value, whether or not this program has loaded the interface.
const SOUGHT_METHODS: &[&str] = &["String", "GoString", "Error", "MarshalText", "MarshalJSON", "MarshalBinary"];

impl Hunter<'_, '_> {
    /// The advice for a site. It has `paths` if it escapes.
    pub(super) fn advice(&self, allocation: Allocation, paths: &[EscapePath]) -> Option<String> {
        if let Some(entry) = allocation.context.library {
            let name = &self.program.ir().funcs[entry.callee].name;
            return if self.is_only_lent(allocation, paths) {
                self.for_library(name, entry.pos)
            } else {
                known_fix(name)
            };
        }
        if self.is_made_for_pool(allocation) {
            return Some(IN_POOL.to_owned());
        }
        if paths.is_empty() || allocation.demand == Demand::Growth {
            return Some(self.for_size(allocation, !paths.is_empty()));
        }
        let mut each = paths.iter().map(|path| self.for_escape(allocation, path));
        let first = each.next().flatten();
        first
            .filter(|first| each.all(|other| other.as_ref() == Some(first)))
            .or_else(|| self.for_any(allocation, paths))
    }

    /// Advice on what a library function allocates for the call at `pos`. `name` is as a stack trace shows it.
    pub(super) fn for_library(&self, name: &str, pos: Pos) -> Option<String> {
        let is_constructor = [".New", ".Compile", ".MustCompile"].iter().any(|word| name.contains(word));
        known_fix(name).or_else(|| (is_constructor && !name.starts_with("reflect.")).then(|| self.reuse(pos)))
    }

    /// Whether every route only lends the object to a call, which Go suspects of keeping it, and no run has
    /// shown that to be so.
    pub(super) fn is_only_lent(&self, allocation: Allocation, paths: &[EscapePath]) -> bool {
        use Exit::{FuncValue, GenericMethod, InterfaceMethod, TooLarge};
        let borrows =
            |func: FuncId| BORROWERS.iter().any(|start| self.program.ir().funcs[func].name.starts_with(start));
        self.lifetime(allocation).is_none_or(|it| *it == Lifetime::OwnCall)
            && paths.iter().all(|path| {
                path.library.is_some_and(borrows)
                    || matches!(
                        path.ending,
                        Ending::Heap { exit: InterfaceMethod(_) | FuncValue | GenericMethod(_) | TooLarge, .. }
                    )
            })
    }

    /// Whether the function's signature has to stay: an interface has the method, or the function is used as a value.
    pub(super) fn has_fixed_signature(&self, id: FuncId) -> bool {
        let (func, info, types) = (&self.program.ir().funcs[id], &self.program.checker().info, self.program.types());
        let Some(Node::Func(decl)) = self.syntax().at(func.pos).filter(|_| func.kind == FuncKind::Declared) else {
            return true;
        };
        let Some(object) = info.object_of(decl.name.id) else { return true };
        let is_method = |ty| {
            let interface = if let TypeKind::Interface(interface) = types.kind(ty) { Some(interface) } else { None };
            interface.is_some_and(|it| it.methods.iter().any(|method| method.name.symbol == decl.name.name))
        };
        let is_sought = SOUGHT_METHODS.contains(&decl.name.name.as_str());
        func.has_receiver && (is_sought || (0..types.count() as u32).map(TypeId).any(is_method))
            || self.syntax().mentions(object).iter().any(|mention| self.syntax().call_by(mention).is_none())
    }

    fn lifetime(&self, allocation: Allocation) -> Option<&Lifetime> {
        self.measured(self.written_at(allocation)).filter(|_| allocation.context.library.is_none())?.lifetime.as_ref()
    }

    /// Whether the site is in the `New` of a `sync.Pool`.
    fn is_made_for_pool(&self, allocation: Allocation) -> bool {
        let is_pool = |node: Node| {
            let named =
                node.expr().and_then(|it| self.program.types().named(self.program.checker().info.type_of(it.id)));
            named.is_some_and(|it| {
                it.name == "Pool"
                    && it.package.is_some_and(|package| self.program.types().package(package).path == "sync")
            })
        };
        self.syntax()
            .at(self.written_at(allocation))
            .is_some_and(|node| self.syntax().outwards(node).skip(1).any(is_pool))
    }

    fn known_fix(&self, func: FuncId) -> Option<String> {
        known_fix(&self.program.ir().funcs[func].name)
    }

    fn reuse(&self, pos: Pos) -> String {
        let is_in_loop = self.syntax().at(pos).is_some_and(|node| self.syntax().loops_around(node).next().is_some());
        let how = match is_in_loop {
            true => "move it out of the loop",
            false => "keep it in a struct that lives longer, or in a sync.Pool",
        };
        format!("Make it once and reuse it: {how}.")
    }

    /// Advice for a site that allocates because of its size or growth, whether it escapes or not.
    fn for_size(&self, allocation: Allocation, escapes: bool) -> String {
        let site = &self.program.ir().sites[allocation.site];
        let name = self.type_name(allocation.ty, site.written_in);
        match site.kind {
            SiteKind::Append if escapes => format!(
                "Preallocate: start with make({name}, 0, n), where n is the final length, and it is allocated once."
            ),
            SiteKind::Append => format!(
                "Preallocate with a constant: start with make({name}, 0, 64), or whatever covers the usual case. That \
                 array is on the stack, and append uses the heap only past it."
            ),
            // In a branch, it may be what is done when a constant is not enough.
            SiteKind::MakeSlice
                if allocation.demand == Demand::BySize
                    && self.outline(site.pos).is_none_or(|it| it.branches_around(site.pos) == 0) =>
            {
                format!(
                    "Only a constant size can be on the stack. Start with a {name} of a constant capacity that covers the \
                 usual case, and reslice it to the length; keep this make for larger ones."
                )
            }
            SiteKind::MapInsert => "Give make the number of entries, so that the map never grows. A map that is \
                filled again and again can be kept, and emptied with clear."
                .to_owned(),
            SiteKind::StringConversion if !self.is_string(allocation.ty) => {
                "Work on the string itself: it can be indexed, sliced and ranged over without a copy.".to_owned()
            }
            SiteKind::Concat | SiteKind::StringConversion => STAY_WITH_BYTES.to_owned(),
            _ => self.reuse(self.written_at(allocation)),
        }
    }

    /// The advice that needs no change to any route.
    fn for_any(&self, allocation: Allocation, paths: &[EscapePath]) -> Option<String> {
        let site = &self.program.ir().sites[allocation.site];
        let is_lent = self.is_only_lent(allocation, paths) || self.lifetime(allocation) == Some(&Lifetime::OwnCall);
        let ends_badly =
            |path: &EscapePath| matches!(path.ending, Ending::Heap { exit: Exit::Panic | Exit::Uintptr, .. });
        let advice = match site.kind {
            _ if paths.iter().all(ends_badly) => return None,
            SiteKind::Variable(var) if !self.program.ir().vars[var].is_named_in_source() => return None,
            SiteKind::Concat | SiteKind::StringConversion if self.is_string(allocation.ty) => match is_lent {
                true => STAY_WITH_BYTES,
                false if paths.iter().all(|path| path.is_sliced) => CLONE_THE_PART,
                false => STRING_LIVES_ON,
            },
            SiteKind::Box if is_lent => {
                "An interface holds a copy on the heap. If the value seldom changes, put it in the interface once, and \
                 keep that."
            }
            SiteKind::Closure if is_lent => {
                "Make the func value once: keep it in a struct, and have it find its variables in that struct's fields."
            }
            SiteKind::Box | SiteKind::Closure => return None,
            _ if is_lent => return Some(self.reuse(self.written_at(allocation))),
            _ if let Some(Lifetime::Caller(function)) = self.lifetime(allocation) => {
                return Some(format!(
                    "In the run, these did not outlive the call of {}. Let that own the storage, pass it down, and reuse it.",
                    short_name(function)
                ));
            }
            SiteKind::MakeMap | SiteKind::MakeChan => {
                "Make it only when it is first needed, or keep it for the next use."
            }
            _ => LIVES_ON,
        };
        Some(advice.to_owned())
    }

    /// The advice that closes one route.
    fn for_escape(&self, allocation: Allocation, path: &EscapePath) -> Option<String> {
        let (site, types) = (&self.program.ir().sites[allocation.site], self.program.types());
        // The type of the object, if the program could copy it where it now points to it.
        let value = match site.kind {
            SiteKind::Variable(var) if !self.program.ir().vars[var].is_named_in_source() => return None,
            SiteKind::Variable(_) => Some(site.ty),
            SiteKind::New => types.elem(site.ty),
            _ => None,
        };
        let is_buffer = |ty| matches!(types.underlying_kind(ty), TypeKind::Array { .. });
        let value = value.filter(|&ty| !is_buffer(ty) && self.can_be_copied(ty) && !self.is_recursive(ty));
        let value = value.map(|ty| self.type_name(ty, site.written_in));
        let boxed = (site.kind == SiteKind::Box).then(|| self.type_name(allocation.ty, site.written_in));
        if let Some(field) = path.other_field {
            return Some(format!(
                "Only the field `{field}` really escapes. Take the pointer out of the struct that has `{field}`, and \
                 pass it by itself."
            ));
        }
        if let Some(library) = path.library {
            let is_pooled = boxed.is_some() && self.program.ir().funcs[library].name == "sync.(*Pool).Put";
            let pooled = "Pool a pointer: any other value is copied to the heap each time that it is put back.";
            return if is_pooled { Some(pooled.to_owned()) } else { self.known_fix(library) };
        }
        match path.ending {
            Ending::Returned(func) => self.for_result(func, path, site.kind, value),
            Ending::Outlived(_) => value.map(|name| {
                format!("Keep the value, not a pointer: give the outer variable the type `{name}`, and copy into it.")
            }),
            Ending::Heap { exit, .. } => for_exit(exit, path.is_receiver, value, boxed),
        }
    }

    fn for_result(&self, func: FuncId, path: &EscapePath, kind: SiteKind, value: Option<String>) -> Option<String> {
        let (types, name) = (self.program.types(), self.name(func));
        let result = self.program.ir().vars[path.holder?].ty;
        let is_text = self.is_string(result) || result == TypeId::BYTES;
        Some(match (types.underlying_kind(result), value) {
            _ if result == TypeId::ERROR => SENTINEL.to_owned(),
            _ if self.has_fixed_signature(func) && is_text && self.program.ir().funcs[func].has_receiver => format!(
                "The signature of {name} has to stay. Add a method beside it that appends to a []byte, and call that \
                 where it is hot."
            ),
            _ if self.has_fixed_signature(func) => return None,
            (TypeKind::Func(_), _) => format!(
                "Have {name} return a struct, by value, in place of the closure. The captured variables become its \
                 fields, and the closure's body a method."
            ),
            (TypeKind::Interface(_), _) => format!(
                "If all that {name} returns has one type, have it return the concrete type, by value, and not an interface."
            ),
            (&TypeKind::Pointer(elem), Some(value)) if self.type_name(elem, func) == value => format!(
                "Return by value: have {name} return `{value}` and not `*{value}`. A caller can still take the \
                 address of its copy."
            ),
            _ if matches!(kind, SiteKind::MakeMap | SiteKind::Closure | SiteKind::Box) => return None,
            (TypeKind::Slice(_) | TypeKind::Basic(_), None) => format!(
                "Let the caller supply the storage: give {name} a slice to append to and return, as strconv.AppendInt \
                 has, and reuse that from call to call."
            ),
            _ => return None,
        })
    }

    /// Where the user wrote the site, or the call of the library function that it has been inlined from.
    pub(super) fn written_at(&self, allocation: Allocation) -> Pos {
        allocation.context.library.map_or(self.program.ir().sites[allocation.site].pos, |entry| entry.pos)
    }

    pub(super) fn is_string(&self, ty: TypeId) -> bool {
        self.program.types().basic(ty).is_some_and(|basic| basic.is_string())
    }

    /// Whether a value holds no lock, and nothing else that must stay where it is.
    pub(super) fn can_be_copied(&self, ty: TypeId) -> bool {
        let types = self.program.types();
        let name = types.named(ty).and_then(|decl| Some((types.package(decl.package?).path, decl.name)));
        let is_pinned = name.is_some_and(|(path, name)| {
            matches!((path.as_str(), name.as_str()), ("sync" | "sync/atomic", _) | ("strings", "Builder"))
        });
        !is_pinned
            && match types.underlying_kind(ty) {
                &TypeKind::Array { elem, .. } => self.can_be_copied(elem),
                _ => types.fields(ty).iter().all(|field| self.can_be_copied(field.ty)),
            }
    }

    /// Whether its fields lead to others of its kind, as those of a tree's node do.
    fn is_recursive(&self, ty: TypeId) -> bool {
        let types = self.program.types();
        types.fields(ty).iter().any(|field| leads_back(types, field.ty, ty, &mut HashSet::new()))
    }
}

/// An interface of the same package counts, since that is how the nodes of a syntax tree hold each other.
fn leads_back(types: &Types, ty: TypeId, start: TypeId, seen: &mut HashSet<TypeId>) -> bool {
    let is_own_interface = types.is_interface(ty)
        && types.named(ty).zip(types.named(start)).is_some_and(|(held, holder)| held.package == holder.package);
    let mut parts = types.elem(ty).into_iter().chain(types.fields(ty).iter().map(|field| field.ty));
    ty == start || is_own_interface || seen.insert(ty) && parts.any(|part| leads_back(types, part, start, seen))
}

fn known_fix(name: &str) -> Option<String> {
    let found = FOR_LIBRARY.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)));
    found.map(|&(_, advice)| advice.to_owned())
}

/// `value` is the type of an object that is pointed to, and `boxed` that of one in an interface.
fn for_exit(exit: Exit, is_receiver: bool, value: Option<String>, boxed: Option<String>) -> Option<String> {
    use Exit::*;
    Some(match (exit, value, boxed) {
        (TooLarge | Panic | Uintptr | MethodValue | Callee { .. }, ..) => return None,
        (Goroutine, ..) => "Each go statement puts its closure on the heap, with what that points to. Start a few \
            goroutines once, and send them values over a channel."
            .to_owned(),
        (RepeatedDefer, ..) => {
            "Move the loop's body into a function of its own: a defer outside a loop needs no heap.".to_owned()
        }
        (InterfaceMethod(method), Some(name), _) | (InterfaceMethod(method), _, Some(name)) if is_receiver => format!(
            "Call {method} on the `{name}` itself, or make the function that takes the interface generic and pass the \
             value. Through an interface, the receiver always escapes."
        ),
        (FuncValue, Some(name), _) => format!(
            "If the func type is yours, pass the `{name}` by value, and have the callee return it if it changes it. A \
             pointer always escapes through a call whose target Go can't see."
        ),
        (InterfaceMethod(_) | FuncValue | GenericMethod(_), ..) => return None,
        (_, Some(name), _) => format!(
            "Store values and not pointers: let the container, field or variable hold `{name}`, not `*{name}`. A later \
             change must then be made to the stored copy."
        ),
        (_, _, Some(name)) => format!(
            "If it only ever holds a `{name}`, give the container, field or variable that type: an interface holds a \
             copy on the heap."
        ),
        _ => return None,
    })
}
