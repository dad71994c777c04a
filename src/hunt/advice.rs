//! What to change. Each sentence here is applied to a program in `tests/cli/advice`, and makes its count fall.

use goesc_analysis::{Ending, Exit};
use goesc_check::{TypeId, TypeKind};
use goesc_ir::{FuncId, SiteKind};

use super::path::EscapePath;
use super::{Allocation, Demand, Hunter};

const REUSE: &str = "Make it once and reuse it: move it out of the loop, or keep it in a struct that lives longer.";
const USE_STRCONV: &str = "On a hot path, do without fmt: build the text in a reused []byte with append and \
    strconv.AppendInt or its kin, and write that.";
const SENTINEL: &str = "Return errors that are made once, as package variables. Details can go in another result.";
const STAY_WITH_BYTES: &str = "Stay with []byte, in a buffer that is reused, and make no string of it: append does the \
    work of +, and package bytes that of strings.";

/// The advice for library functions, by the prefixes of their names.
const FOR_LIBRARY: [(&[&str], &str); 7] = [
    (&["errors.New", "fmt.Errorf"], SENTINEL),
    (&["fmt."], USE_STRCONV),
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
        &["strings.(*Builder).Write", "bytes.(*Buffer).Write"],
        "Call Grow with the final size first, so that the buffer is allocated once.",
    ),
    (&["bufio.(*Scanner).Text"], "Use Bytes in place of Text: it lends the scanner's own buffer."),
];

/// Advice on what a library function allocates, or lets escape. `name` is as a stack trace shows it.
pub fn for_library(name: &str) -> Option<String> {
    let found = FOR_LIBRARY.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)));
    let is_constructor = [".New", ".Compile", ".MustCompile"].iter().any(|word| name.contains(word));
    found.map(|&(_, advice)| advice).or(is_constructor.then_some(REUSE)).map(str::to_owned)
}

impl Hunter<'_, '_> {
    /// The advice for a site, the most promising first. `path` is present if the site escapes.
    pub(super) fn advice(&self, allocation: Allocation, path: Option<&EscapePath>) -> Vec<String> {
        let made_by = allocation.context.library.and_then(|entry| self.library_advice(entry.callee));
        let cold = path.and_then(|path| self.for_cold_path(allocation, path));
        let main = made_by.or_else(|| match path.filter(|_| allocation.demand != Demand::Growth) {
            Some(path) => self.for_escape(allocation, path),
            None => self.for_size(allocation, path.is_some()),
        });
        cold.into_iter().chain(main).collect()
    }

    fn library_advice(&self, func: FuncId) -> Option<String> {
        for_library(&self.program.ir().funcs[func].name)
    }

    /// Advice for a site that allocates because of its size or growth, whether it escapes or not.
    fn for_size(&self, Allocation { site, demand, ty, .. }: Allocation, escapes: bool) -> Option<String> {
        let site = &self.program.ir().sites[site];
        let name = self.type_name(ty, site.written_in);
        Some(match site.kind {
            SiteKind::Append if escapes => format!(
                "Preallocate: start with make({name}, 0, n), where n is the final length, and it is allocated once."
            ),
            SiteKind::Append => format!(
                "Preallocate with a constant: start with make({name}, 0, 64), or whatever covers the usual case. That \
                 array is on the stack, and append uses the heap only past it."
            ),
            SiteKind::MakeSlice if demand == Demand::BySize => format!(
                "Only a constant size can be on the stack. Start with make({name}, 0, 64), or whatever covers the \
                 usual case, and reslice it to the length; keep this make for larger ones."
            ),
            SiteKind::MapInsert => "Give make the number of entries, so that the map never grows. A map that is \
                filled again and again can be kept, and emptied with clear."
                .to_owned(),
            SiteKind::Concat | SiteKind::StringConversion => STAY_WITH_BYTES.to_owned(),
            _ => REUSE.to_owned(),
        })
    }

    /// A variable escapes where it is declared, even if only a rare branch lets it.
    fn for_cold_path(&self, allocation: Allocation, path: &EscapePath) -> Option<String> {
        let site = &self.program.ir().sites[allocation.site];
        let departure = path.departure.filter(|_| matches!(site.kind, SiteKind::Variable(_) | SiteKind::New))?;
        let line = self.location(departure)?.line;
        let is_apart = self.outline(departure)?.branches_off(site.pos, departure);
        is_apart.then(|| {
            format!(
                "It is allocated every time, though only the branch at line {line} lets it escape. If that is rare, \
                 copy the value inside the branch and hand on the copy: then only the copy is allocated."
            )
        })
    }

    fn for_escape(&self, allocation: Allocation, path: &EscapePath) -> Option<String> {
        let site = &self.program.ir().sites[allocation.site];
        // The type of the object, if the program could copy it where it now points to it.
        let value = match site.kind {
            SiteKind::Variable(_) => Some(site.ty),
            SiteKind::New => self.program.types().elem(site.ty),
            _ => None,
        };
        let is_buffer = |&ty: &TypeId| matches!(self.program.types().underlying_kind(ty), TypeKind::Array { .. });
        let value = value.filter(|ty| !is_buffer(ty)).map(|ty| self.type_name(ty, site.written_in));
        let boxed = (site.kind == SiteKind::Box).then(|| self.type_name(allocation.ty, site.written_in));
        let otherwise = match site.kind {
            SiteKind::Concat | SiteKind::StringConversion => STAY_WITH_BYTES,
            _ => REUSE,
        };
        if let Some(field) = path.other_field {
            return Some(format!(
                "Only the field `{field}` really escapes. Take the pointer out of the struct that has `{field}`, and \
                 pass it by itself."
            ));
        }
        if let Some(library) = path.library {
            return self.library_advice(library).or(Some(otherwise.to_owned()));
        }
        let advice = match path.ending {
            Ending::Returned(func) => self.for_result(func, path, site.kind, value),
            Ending::Outlived(_) => value.map(|name| {
                format!("Keep the value, not a pointer: give the outer variable the type `{name}`, and copy into it.")
            }),
            Ending::Heap { exit: Exit::Panic | Exit::Uintptr, .. } => return None,
            Ending::Heap { exit, .. } => for_exit(exit, path.is_receiver, value, boxed),
        };
        advice.or(Some(otherwise.to_owned()))
    }

    fn for_result(&self, func: FuncId, path: &EscapePath, kind: SiteKind, value: Option<String>) -> Option<String> {
        let (types, name) = (self.program.types(), self.name(func));
        let result = self.program.ir().vars[path.holder?].ty;
        Some(match (types.underlying_kind(result), value) {
            (TypeKind::Func(_), _) => format!(
                "Have {name} return a struct, by value, in place of the closure. The captured variables become its \
                 fields, and the closure's body a method."
            ),
            (TypeKind::Interface(_), _) if result == TypeId::ERROR => SENTINEL.to_owned(),
            (TypeKind::Interface(_), _) => {
                format!("Have {name} return the concrete type, by value, and not an interface.")
            }
            (_, Some(value)) => format!(
                "Return by value: have {name} return `{value}` and not `*{value}`. A caller can still take the \
                 address of its copy."
            ),
            _ if matches!(kind, SiteKind::MakeMap | SiteKind::Closure) => return None,
            _ => format!(
                "Let the caller supply the storage: give {name} a slice to append to and return, as strconv.AppendInt \
                 has, and reuse that from call to call."
            ),
        })
    }
}

/// `value` is the type of an object that is pointed to, and `boxed` that of one in an interface.
fn for_exit(exit: Exit, is_receiver: bool, value: Option<String>, boxed: Option<String>) -> Option<String> {
    use Exit::*;
    Some(match (exit, value, boxed) {
        (TooLarge, ..) => return None,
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
        (InterfaceMethod(_) | FuncValue | GenericMethod(_), Some(name), _) => format!(
            "Pass the `{name}` by value, and have the callee return it if it changes it. A pointer always escapes \
             through a call whose target Go can't see."
        ),
        (_, Some(name), _) => {
            format!(
                "Store values and not pointers: let the container, field or variable hold `{name}`, not `*{name}`. \
                 A later change must then be made to the stored copy."
            )
        }
        (InterfaceMethod(_) | FuncValue | GenericMethod(_) | Callee { .. }, ..) => return None,
        (_, _, Some(name)) => {
            format!("Give the container, field or variable the type `{name}`: an interface holds a copy on the heap.")
        }
        _ => return None,
    })
}
