//! Tells each route of an escape as steps through the source.

use goesc_analysis::{Action, Cause, Ending, Exit, Holder, Hop, Route, Step};
use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::{FuncId, SiteId, SiteKind, VarId};
use goesc_syntax::{Note, Pos, Symbol};
use hashbrown::HashSet;

use super::{Hunter, is_library, is_named, short_name};

pub struct EscapePath {
    /// The steps that lie in source which can be shown.
    pub steps: Vec<Note>,
    /// Why the object escapes in the end, inside the last callee that the path enters.
    pub ending: Ending,
    /// The last variable that held the object.
    pub holder: Option<VarId>,
    /// The library function that the user's code calls, if the path ends inside that call.
    pub library: Option<FuncId>,
    /// The object ends as the receiver of an interface call.
    pub is_receiver: bool,
    /// A field on the path whose type can't point to the object. It is there only because Go merges a struct's fields.
    pub other_field: Option<Symbol>,
    /// The variables that hold the object in turn, each with the place at which it is handed on.
    pub handovers: Vec<(VarId, Pos)>,
    /// What escapes is only a part that has been sliced out of the object.
    pub is_sliced: bool,
}

struct Tracer<'h, 'p, 'a> {
    hunter: &'h Hunter<'p, 'a>,
    path: EscapePath,
    /// The object's type, if the site is a variable, a `new` or a slice.
    object: Option<TypeId>,
}

impl Hunter<'_, '_> {
    /// A path for each route by which the site escapes. The first is the one that `-m=2` reports.
    pub(super) fn paths(&mut self, site: SiteId) -> Vec<EscapePath> {
        self.paths_along(self.program.routes(site), self.object_type(site))
    }

    /// `object` is the type of what takes the routes, if that is known.
    pub(super) fn paths_along(&mut self, starts: Vec<Route>, object: Option<TypeId>) -> Vec<EscapePath> {
        let path = |hunter: &Self, legs: &[Route]| {
            let mut tracer = Tracer::new(hunter, object, legs[0].ending());
            legs.iter().for_each(|leg| tracer.cause(&leg.cause));
            tracer.end();
            tracer.path
        };
        self.whole_routes(starts).iter().map(|legs| path(self, legs)).collect()
    }

    /// The steps of hops that lead to no escape.
    pub(super) fn harmless_steps(&self, site: SiteId, hops: Vec<Hop>) -> Vec<Note> {
        let ending = Ending::Outlived(Holder::Junction);
        let mut tracer = Tracer::new(self, self.object_type(site), ending);
        hops.into_iter().for_each(|hop| tracer.cause(&Cause { hops: vec![hop], ending }));
        tracer.path.steps
    }

    fn object_type(&self, site: SiteId) -> Option<TypeId> {
        let site = &self.program.ir().sites[site];
        match site.kind {
            SiteKind::Variable(_) => Some(site.ty),
            SiteKind::New | SiteKind::MakeSlice | SiteKind::SliceLiteral => self.program.types().elem(site.ty),
            _ => None,
        }
    }
}

impl<'h, 'p, 'a> Tracer<'h, 'p, 'a> {
    fn new(hunter: &'h Hunter<'p, 'a>, object: Option<TypeId>, ending: Ending) -> Self {
        let (steps, holder, library, is_receiver, other_field, handovers, is_sliced) = Default::default();
        let path = EscapePath { steps, ending, holder, library, is_receiver, other_field, handovers, is_sliced };
        Tracer { hunter, path, object }
    }

    fn cause(&mut self, cause: &Cause) {
        self.path.ending = cause.ending;
        for (index, hop) in cause.hops.iter().enumerate() {
            let mut later = cause.hops[index + 1..].iter().flat_map(|hop| &hop.steps);
            let following = later.next();
            if let (Holder::Var(var), Some(step)) = (hop.from, hop.steps.first().or(following)) {
                self.path.handovers.push((var, step.pos));
            }
            let after_hop = following.map(|step| step.action);
            for (at, &step) in hop.steps.iter().enumerate() {
                self.step(hop, step, hop.steps.get(at + 1).map(|step| step.action).or(after_hop));
            }
            match hop.to {
                Holder::Var(var) => self.path.holder = Some(var),
                Holder::Storage(site) => self.stored(site),
                _ => {}
            }
        }
    }

    fn step(&mut self, hop: &Hop, Step { action, pos }: Step, next: Option<Action>) {
        let hunter = self.hunter;
        let is_users = hunter.location(pos).is_some();
        let words = match action {
            Action::Slice => return self.path.is_sliced |= is_users,
            // Inside a library, the calls and the store are enough to follow.
            _ if !is_users && !matches!(action, Action::Argument { .. } | Action::Leave(_)) => return,
            Action::AddressOf => "its address is taken".to_owned(),
            Action::Field | Action::Load => self.read(hop, pos),
            Action::Indirect | Action::ArrayElement | Action::RangeArray | Action::RangeElement => {
                "read back".to_owned()
            }
            Action::ToInterface if !matches!(hop.to, Holder::Storage(site) if self.kind(site) == SiteKind::Box) => {
                "put in an interface".to_owned()
            }
            Action::InStruct => "put in a struct".to_owned(),
            Action::InArray => "put in an array".to_owned(),
            Action::Capture => "captured by a closure".to_owned(),
            Action::Return => "returned".to_owned(),
            Action::Assign | Action::AssignResults | Action::AssignAssertion | Action::TypeCase => {
                let Some(words) = self.assigned(hop.to, pos) else { return };
                words
            }
            Action::Argument { callee: None, index } => {
                self.path.is_receiver = index == 0;
                return;
            }
            Action::Argument { callee: Some(callee), index } => {
                let func = &hunter.program.ir().funcs[callee];
                let parameter = func.params.get(index as usize).copied();
                let stays_inside = next == Some(Action::Leave(Exit::Callee { callee, index }))
                    || parameter.is_some_and(|var| hop.to == Holder::Var(var));
                self.passed(callee, parameter) + if stays_inside { "" } else { ", which returns it" }
            }
            Action::Leave(exit) => {
                let Some(words) = self.exit(exit, pos) else { return };
                words
            }
            _ => return,
        };
        self.say(pos, words);
    }

    /// Adds a step to the path. Steps at one position share a label.
    fn say(&mut self, pos: Pos, words: String) {
        let Some(span) = self.hunter.head(pos) else { return };
        match self.path.steps.last_mut().filter(|last| last.span == span) {
            Some(last) if last.message.ends_with(&words) => {}
            Some(last) if words.starts_with(&last.message) => last.message = words,
            Some(last) => last.message += &format!(", and {words}"),
            None => self.path.steps.push(Note { message: words, span }),
        }
    }

    fn kind(&self, site: SiteId) -> SiteKind {
        self.hunter.program.ir().sites[site].kind
    }

    fn stored(&mut self, site: SiteId) {
        let words = match self.kind(site) {
            SiteKind::Box => "copied into an interface",
            SiteKind::SliceLiteral if self.hunter.program.site_text(site).starts_with("...") => return,
            SiteKind::SliceLiteral => "put in this slice",
            SiteKind::New => "held by this object",
            _ => return,
        };
        let pos = self.hunter.program.ir().sites[site].pos;
        if self.hunter.location(pos).is_some() {
            self.say(pos, words.to_owned());
        }
    }

    fn read(&mut self, hop: &Hop, pos: Pos) -> String {
        let program = &self.hunter.program;
        let field = match hop.from {
            Holder::Var(var) => self.hunter.inventory(program.ir().vars[var].owner).fields.get(&pos).copied(),
            _ => None,
        };
        let Some((name, ty)) = field else { return "read back".to_owned() };
        // As in `&s.name`, where the field is pointed to and not read.
        if hop.steps.iter().any(|step| step.action == Action::AddressOf) {
            return format!("its field `{name}` is used");
        }
        if self.object.is_none_or(|object| can_lead_to(program.types(), ty, object, &mut HashSet::new())) {
            return format!("read back as the field `{name}`");
        }
        self.path.other_field = self.path.other_field.or(self.hunter.location(pos).map(|_| name));
        format!("the field `{name}` is read, and Go does not tell fields apart")
    }

    fn assigned(&mut self, to: Holder, pos: Pos) -> Option<String> {
        let Holder::Var(id) = to else { return None };
        let var = &self.hunter.program.ir().vars[id];
        let inventory = self.hunter.inventory(var.owner);
        if let Some(&callee) = inventory.parameters.get(&id) {
            if self.hunter.location(pos).is_some() {
                self.path.library = is_library(self.hunter.program, callee).then_some(callee);
            }
            return Some(self.passed(callee, Some(id)));
        }
        match inventory.results.get(&id) {
            Some(&callee) if !is_named(var) => Some(format!("returned from {}", self.hunter.name(callee))),
            _ => is_named(var).then(|| format!("assigned to `{}`", var.name)),
        }
    }

    fn passed(&self, callee: FuncId, parameter: Option<VarId>) -> String {
        let program = &self.hunter.program;
        let named = parameter.map(|var| &program.ir().vars[var]).filter(|var| is_named(var));
        match named.filter(|_| !is_library(program, callee)) {
            Some(var) => format!("passed to {} as `{}`", self.hunter.name(callee), var.name),
            None => format!("passed to {}", self.hunter.name(callee)),
        }
    }

    fn exit(&mut self, exit: Exit, pos: Pos) -> Option<String> {
        let hunter = self.hunter;
        if hunter.location(pos).is_some() {
            self.path.library = None;
        }
        let unfollowed = |what: &str| format!("{what}, and Go follows it no further");
        let unknown = |what: &str| format!("{what}; not knowing what runs, Go assumes that it is kept");
        Some(match exit {
            Exit::Callee { callee, .. } => {
                let inner = is_library(hunter.program, callee).then_some(callee);
                self.path.library = self.path.library.or(inner);
                return None;
            }
            Exit::Global(global) => {
                format!("stored in the package variable `{}`", short_name(&hunter.program.ir().globals[global].name))
            }
            Exit::ThroughPointer => unfollowed("stored through a pointer"),
            Exit::SliceElement => unfollowed("stored in a slice"),
            Exit::MapKey | Exit::MapLiteralKey => unfollowed("used as a map key"),
            Exit::MapValue | Exit::MapLiteralValue => unfollowed("stored in a map"),
            Exit::Appended | Exit::AppendedSlice => unfollowed("appended to a slice"),
            Exit::Copied => unfollowed("copied to a slice"),
            Exit::Uintptr => unfollowed("converted to a uintptr"),
            Exit::MethodValue => unfollowed("bound in a method value that returns it"),
            Exit::Regrown => "in a slice that append may move to the heap".to_owned(),
            Exit::Channel => "sent on a channel, to whichever goroutine receives it".to_owned(),
            Exit::Panic => "passed to panic, which outlives the call".to_owned(),
            Exit::Goroutine => "used by a goroutine, which may outlive the call".to_owned(),
            Exit::RepeatedDefer => "deferred in a loop, so that any number of them may be waiting".to_owned(),
            Exit::InterfaceMethod(method) => unknown(&format!("passed to the interface method {method}")),
            Exit::FuncValue => unknown("passed to a func value"),
            Exit::GenericMethod(_) => unknown("passed to a method of a type parameter"),
            Exit::TooLarge => "too large for the stack".to_owned(),
        })
    }

    /// Whether the path has been followed inside the library, up to the step at `pos` that lets the object go.
    fn is_blamed(&self, pos: Pos) -> bool {
        self.hunter.head(pos).is_some() && !matches!(self.path.ending, Ending::Heap { exit: Exit::Callee { .. }, .. })
    }

    fn end(&mut self) {
        let hunter = self.hunter;
        if !matches!(self.path.ending, Ending::Heap { .. }) {
            self.path.library = None;
        }
        let closing = match self.path.ending {
            Ending::Returned(func) => format!("so it outlives the call of {}", hunter.name(func)),
            Ending::Outlived(Holder::Var(_)) => "which outlives the iteration or closure that makes it".to_owned(),
            Ending::Heap { pos, .. } if self.path.library.is_some() && !self.is_blamed(pos) => {
                "which lets it escape".to_owned()
            }
            _ => return,
        };
        if let Some(last) = self.path.steps.last_mut() {
            last.message += &format!(", {closing}");
        }
    }
}

/// Whether a value of type `ty` can hold a pointer that leads, by any number of others, into an `object`.
fn can_lead_to(types: &Types, ty: TypeId, object: TypeId, seen: &mut HashSet<TypeId>) -> bool {
    if !seen.insert(ty) {
        return false;
    }
    match types.underlying_kind(ty) {
        &TypeKind::Pointer(elem) | &TypeKind::Slice(elem) => {
            contains(types, object, elem) || can_lead_to(types, elem, object, seen)
        }
        &TypeKind::Array { elem, .. } => can_lead_to(types, elem, object, seen),
        TypeKind::Struct(fields) => fields.iter().any(|field| can_lead_to(types, field.ty, object, seen)),
        TypeKind::Basic(basic) => *basic == Basic::UnsafePointer,
        _ => true,
    }
}

/// Whether a pointer to a `part` can point into a `whole`.
fn contains(types: &Types, whole: TypeId, part: TypeId) -> bool {
    types.underlying(whole) == types.underlying(part)
        || matches!(types.underlying_kind(part), &TypeKind::Array { elem, .. } if contains(types, whole, elem))
        || match types.underlying_kind(whole) {
            &TypeKind::Array { elem, .. } => contains(types, elem, part),
            TypeKind::Struct(fields) => fields.iter().any(|field| contains(types, field.ty, part)),
            _ => false,
        }
}
