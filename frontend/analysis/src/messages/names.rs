//! Types, constants and names as Go's compiler prints them.

use goesc_check::{Basic, TypeId, TypeKind, TypeStyle};
use goesc_ir::{Constant, Expr, FuncId};
use goesc_syntax::Pos;

use super::text::Printer;

/// The predeclared types with two spellings. Go prints the one that the program used.
const SPELLINGS: [[&str; 2]; 3] = [["byte", "uint8"], ["rune", "int32"], ["any", "interface {}"]];

impl Printer<'_> {
    /// A type that is used at `pos`.
    pub fn ty(&self, ty: TypeId, pos: Pos) -> String {
        if let Some(text) = self.derived(ty, pos) {
            return text;
        }
        let mut text = self.types.display(ty, TypeStyle::Compiler(self.package()));
        if SPELLINGS.iter().flatten().any(|word| text.contains(word)) {
            let line = self.line_at(pos).replace("interface{}", "interface {}");
            for [a, b] in SPELLINGS {
                match (find_word(&line, a).is_some(), find_word(&line, b).is_some()) {
                    (true, false) => text = replace_word(&text, b, a),
                    (false, true) => text = replace_word(&text, a, b),
                    _ => {}
                }
            }
        }
        text
    }

    /// The source around `pos`, within its line.
    fn line_at(&self, pos: Pos) -> String {
        const REACH: usize = 200;
        let Some(file) = self.sources.file_at(pos).map(|file| self.sources.file(file)) else { return String::new() };
        let (before, after) = file.bytes().split_at(file.offset(pos));
        let start = before.iter().rev().take(REACH).take_while(|&&byte| byte != b'\n').count();
        let end = after.iter().take(REACH).take_while(|&&byte| byte != b'\n').count();
        String::from_utf8_lossy(&file.bytes()[before.len() - start..before.len() + end]).into_owned()
    }

    /// A constant shows its type unless that is the default one for its kind.
    pub(super) fn constant(&self, constant: &Constant, expr: &Expr) -> String {
        use goesc_check::Constant as Exact;
        let unsigned = self.types.basic(expr.ty).is_some_and(Basic::is_unsigned);
        let value = match *constant {
            Constant::Bool(value) => value.to_string(),
            Constant::Int(value) if unsigned => (value as u64).to_string(),
            Constant::Int(value) => value.to_string(),
            Constant::Float(value) => Exact::from(value).to_string(),
            Constant::Complex(re, im) => format!("({} + {}i)", Exact::from(re), Exact::from(im)),
            Constant::String(ref bytes) => Exact::string(&bytes[..]).to_string(),
        };
        let line = || self.line_at(expr.pos);
        match (expr.ty, constant) {
            _ if let Some(shape) = self.derived(expr.ty, expr.pos) => format!("{shape}({value})"),
            (TypeId::BOOL | TypeId::INT | TypeId::FLOAT64 | TypeId::COMPLEX128 | TypeId::STRING, _) => value,
            (TypeId::RUNE, &Constant::Int(rune)) if find_word(&line(), "int32").is_none() => quoted_rune(rune),
            (TypeId::BYTE, _) if find_word(&line(), "uint8").is_none() => format!("byte({value})"),
            _ => format!("{}({value})", self.ty(expr.ty, expr.pos)),
        }
    }

    /// A name such as `math/rand.Int`, without its package if that is this one, and otherwise with the package's name.
    pub(super) fn qualified(&self, name: &str) -> String {
        let home = self.types.package(self.package()).path.as_str();
        if let Some(local) = name.strip_prefix(home).and_then(|rest| rest.strip_prefix('.')) {
            return local.to_owned();
        }
        let (folders, last) = name.rsplit_once('/').unwrap_or(("", name));
        match last.split_once('.') {
            Some((version, rest)) if version.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok()) => {
                format!("{}.{rest}", folders.rsplit('/').next().unwrap_or(folders))
            }
            _ => last.to_owned(),
        }
    }

    /// As the subject of a line: `f`, `(*T).M`, `f.func1`.
    pub fn func_name(&self, func: FuncId) -> String {
        self.qualified(&self.ir.funcs[func].name)
    }

    /// As an operand: `f`, `fmt.Sprint`, `(*bytes.Buffer).String`, `slices.Sort[[]int,int]`.
    pub(super) fn func_value(&self, id: FuncId, shaped: bool) -> String {
        let func = &self.ir.funcs[id];
        let (Some(method), Some(&receiver)) = (self.method_name(id), func.params.first()) else {
            return self.with_type_args(&self.func_name(id), id, shaped);
        };
        let receiver = self.ir.vars[receiver].ty;
        let mut text = self.ty(receiver, Pos::NONE);
        if func.type_args.is_some()
            && let Some((generic, _)) = text.split_once('[')
        {
            text = self.with_type_args(&format!("{generic}[...]"), id, shaped);
        }
        match self.types.kind(receiver) {
            TypeKind::Pointer(_) => format!("({text}).{method}"),
            _ => format!("{text}.{method}"),
        }
    }

    /// `None` for a function that isn't a method.
    pub(super) fn method_name(&self, func: FuncId) -> Option<&str> {
        let func = &self.ir.funcs[func];
        let path = self.types.package(func.package).path.as_str();
        let local = func.name.strip_prefix(path).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&func.name);
        local.rsplit_once('.').map(|(_, method)| method).filter(|&method| method != "]" && func.parent.is_none())
    }
}

fn quoted_rune(value: i64) -> String {
    match u32::try_from(value).ok().and_then(char::from_u32) {
        Some('\'') => r"'\''".to_owned(),
        Some('"') => "'\"'".to_owned(),
        Some(rune) => goesc_check::quote(rune.to_string().as_bytes()).replace('"', "'"),
        None => format!("int32({value})"),
    }
}

fn find_word(text: &str, word: &str) -> Option<usize> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start);
    starts.find(|&start| !text[..start].ends_with(in_name) && !text[start + word.len()..].starts_with(in_name))
}

pub(super) fn replace_word(mut text: &str, word: &str, replacement: &str) -> String {
    let mut out = String::new();
    while let Some(start) = find_word(text, word) {
        out.extend([&text[..start], replacement]);
        text = &text[start + word.len()..];
    }
    out + text
}
