//! Reads a format. A directive is `%`, flags, a width, a `.` with a precision, and a verb; all but the first and
//! last may be missing. `[n]` may stand before a `*` or the verb.

use goesc_runtime::Dynamic;

use super::basic::Basic;
use super::directive::Directive;
use crate::utf8;

/// Go refuses a larger `*` operand, and a number whose digits before the last come to more.
const MAX_NUMBER: usize = 1_000_000;

/// Has the layout of Go's `progress`.
#[repr(C)]
pub struct Progress {
    offset: usize,
    pub next: usize,
    verb: u32,
    pub reordered: bool,
}

impl Progress {
    pub fn verb(&self) -> char {
        char::from_u32(self.verb).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// The verb as a method sees it.
    pub fn method_verb(&self) -> char {
        if self.verb() == 'w' { 'v' } else { self.verb() }
    }

    pub fn set_verb(&mut self, verb: char) {
        self.verb = verb.into();
    }

    /// Prints up to the next verb that has an operand, sets the verb and `directive`, and returns the operand's index.
    pub fn advance(
        &mut self,
        out: &mut Vec<u8>,
        format: &[u8],
        operands: &[Dynamic],
        directive: &mut Directive,
    ) -> Option<usize> {
        let mut reader = Reader { rest: &format[self.offset..], operands, progress: self, out, bad_index: false };
        let mut index = None;
        while index.is_none() && reader.copy_text() {
            let Some(verb) = reader.directive(directive) else {
                reader.out.extend_from_slice(b"%!(NOVERB)");
                break;
            };
            reader.progress.set_verb(verb);
            index = reader.operand_for(verb);
        }
        self.offset = format.len() - reader.rest.len();
        index
    }
}

struct Reader<'r> {
    rest: &'r [u8],
    operands: &'r [Dynamic<'r>],
    progress: &'r mut Progress,
    out: &'r mut Vec<u8>,
    /// The current directive has an index that is malformed, misplaced or out of range.
    bad_index: bool,
}

impl Reader<'_> {
    /// Copies the text before the next `%`, and tells whether there is one.
    fn copy_text(&mut self) -> bool {
        let (text, rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| byte != b'%').count());
        self.out.extend_from_slice(text);
        self.rest = rest;
        self.eat(b'%')
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest.first() == Some(&byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    /// Reads what follows a `%`, and returns the verb.
    fn directive(&mut self, directive: &mut Directive) -> Option<char> {
        *directive = Directive::default();
        self.bad_index = false;
        self.flags(directive);
        let mut indexed = self.index();
        if self.eat(b'*') {
            self.width_operand(directive);
            indexed = false;
        } else if let Some(width) = number(&mut self.rest) {
            directive.set_width(Some(width));
            self.bad_index |= indexed;
        }
        if self.rest.len() > 1 && self.eat(b'.') {
            self.bad_index |= indexed;
            indexed = self.index();
            if self.eat(b'*') {
                self.precision_operand(directive);
                indexed = false;
            } else {
                directive.set_precision(number(&mut self.rest).or(Some(0)));
            }
        }
        if !indexed {
            self.index();
        }
        let verb = self.verb()?;
        if matches!(verb, 'v' | 'w') {
            directive.with_names = std::mem::take(&mut directive.plus);
            directive.with_go_syntax = std::mem::take(&mut directive.sharp);
        }
        Some(verb)
    }

    fn flags(&mut self, directive: &mut Directive) {
        loop {
            match self.rest.first() {
                Some(b'+') => directive.plus = true,
                Some(b'-') => directive.minus = true,
                Some(b'#') => directive.sharp = true,
                Some(b' ') => directive.space = true,
                Some(b'0') => directive.zero = true,
                _ => return,
            }
            self.rest = &self.rest[1..];
        }
    }

    /// Reads an `[n]` if one starts here, and tells whether it was well formed.
    fn index(&mut self) -> bool {
        if !self.eat(b'[') {
            return false;
        }
        self.progress.reordered = true;
        let close = self.rest.iter().position(|&byte| byte == b']').filter(|_| self.rest.len() > 1);
        let position = close.and_then(|close| {
            let mut digits = &self.rest[..close];
            self.rest = &self.rest[close + 1..];
            number(&mut digits).filter(|_| digits.is_empty())
        });
        match position {
            Some(position) if (1..=self.operands.len()).contains(&position) => self.progress.next = position - 1,
            _ => self.bad_index = true,
        }
        position.is_some()
    }

    fn width_operand(&mut self, directive: &mut Directive) {
        let Some((width, negative)) = self.number_operand() else {
            return self.out.extend_from_slice(b"%!(BADWIDTH)");
        };
        directive.set_width(Some(width));
        directive.minus |= negative;
        directive.zero &= !negative;
    }

    fn precision_operand(&mut self, directive: &mut Directive) {
        match self.number_operand() {
            Some((precision, false)) => directive.set_precision(Some(precision)),
            _ => self.out.extend_from_slice(b"%!(BADPREC)"),
        }
    }

    /// Takes the operand of a `*`: its magnitude, and whether it is negative.
    fn number_operand(&mut self) -> Option<(usize, bool)> {
        let operand = self.operands.get(self.progress.next)?;
        self.progress.next += 1;
        let Basic::Integer(integer) = Basic::of(*operand)? else { return None };
        let magnitude = usize::try_from(integer.magnitude()).ok()?;
        (magnitude <= MAX_NUMBER).then_some((magnitude, integer.is_negative()))
    }

    fn verb(&mut self) -> Option<char> {
        let (verb, size) = utf8::decode(self.rest);
        self.rest = &self.rest[size..];
        (size > 0).then_some(verb)
    }

    /// Takes the verb's operand. If it has none, prints what stands in its place.
    fn operand_for(&mut self, verb: char) -> Option<usize> {
        let note: &[u8] = if verb == '%' {
            self.out.push(b'%');
            return None;
        } else if self.bad_index {
            b"(BADINDEX)"
        } else if self.progress.next == self.operands.len() {
            b"(MISSING)"
        } else {
            self.progress.next += 1;
            return Some(self.progress.next - 1);
        };
        self.out.extend_from_slice(b"%!");
        utf8::push(self.out, verb);
        self.out.extend_from_slice(note);
        None
    }
}

/// Takes the digits that `text` starts with. A number that is too large swallows the whole text.
fn number(text: &mut &[u8]) -> Option<usize> {
    let mut value = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        if value > Some(MAX_NUMBER) {
            *text = &[];
            return None;
        }
        value = Some(value.unwrap_or(0) * 10 + usize::from(digit - b'0'));
        *text = rest;
    }
    value
}
