//! Finds what is wrong inside a name or a literal, and with the bytes of a file.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::token::{Token, enclosed};
use crate::literal::{self, Flaw};

const BOM: char = '\u{FEFF}';

/// Checks that `bytes` can be Go source at all. `whole` says that they start a file, where a BOM may be.
pub fn encoding(bytes: &[u8], whole: bool) -> Result<&str, Flaw> {
    if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x80, 0, _, 0, ..] | [0, 1..0x80, 0, ..]) {
        return Err((0, "the file is encoded as UTF-16; save it as UTF-8".to_owned()));
    }
    let text = str::from_utf8(bytes).map_err(|error| (error.valid_up_to(), "invalid UTF-8 encoding".to_owned()))?;
    if let Some(at) = memchr::memchr(0, bytes) {
        return Err((at, "invalid NUL character".to_owned()));
    }
    match memchr::memchr_iter(0xEF, bytes).find(|&at| text[at..].starts_with(BOM) && (at > 0 || !whole)) {
        Some(at) => Err((at, "invalid BOM in the middle of the file".to_owned())),
        None => Ok(text),
    }
}

pub fn name(text: &str) -> Result<(), Flaw> {
    if text.is_ascii() {
        return Ok(());
    }
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
        match get_general_category(c) {
            Category::UppercaseLetter
            | Category::LowercaseLetter
            | Category::TitlecaseLetter
            | Category::ModifierLetter
            | Category::OtherLetter => {}
            Category::DecimalNumber if at > 0 => {}
            Category::DecimalNumber => return Err((at, format!("identifier cannot begin with digit {}", spell(c)))),
            _ => return Err((at, format!("invalid character {} in identifier{}", spell(c), cause(c)))),
        }
    }
    Ok(())
}

/// `U+0024 '$'`, without the character if it can't be seen.
pub fn spell(c: char) -> String {
    let hidden = c.is_control() || c.is_whitespace() || get_general_category(c) == Category::Format;
    if hidden { format!("U+{:04X}", c as u32) } else { format!("U+{:04X} '{c}'", c as u32) }
}

/// Names the characters that word processors, web pages, terminals and input methods leave in text.
pub fn cause(c: char) -> String {
    let (what, plain) = match c {
        '“' | '”' | '„' | '«' | '»' => ("a curly quote", '"'),
        '‘' | '’' | '‚' => ("a curly quote", '\''),
        '‐'..='―' | '−' => ("a typographic dash", '-'),
        '。' => ("full-width punctuation", '.'),
        '、' => ("full-width punctuation", ','),
        '！'..='～' => ("full-width punctuation", (c as u32 - 0xFEE0) as u8 as char),
        '\x1b' => return " (the start of a terminal's colour code; delete the code)".to_owned(),
        '…' => return " (an ellipsis; type three dots)".to_owned(),
        '\u{A0}' | '\u{202F}' | '\u{2007}' => return " (a non-breaking space; type a plain space)".to_owned(),
        _ if c.is_whitespace() => return " (a Unicode space; type a plain space)".to_owned(),
        _ if get_general_category(c) == Category::Format => return " (an invisible character; delete it)".to_owned(),
        _ => return String::new(),
    };
    format!(" ({what}; type {plain} instead)")
}

/// Checks a string or rune literal, which `is_last` if the text ends with it.
pub fn quoted(text: &str, is_last: bool) -> Result<(), Flaw> {
    let quote = text.as_bytes()[0] as char;
    if !enclosed(text.as_bytes()).1 {
        let what = if quote == '\'' { "rune literal" } else { "string" };
        let hint = if text.contains(['”', '’']) { " (a curly quote doesn't end it)" } else { "" };
        return Err(match is_last {
            true => (0, format!("{what} not terminated{hint}")),
            false => (text.len(), format!("newline in {what}{hint}")),
        });
    }
    if quote == '`' || (quote == '"' && !text.contains('\\')) {
        return Ok(());
    }
    let (mut at, mut units) = (1, 0);
    while at < text.len() - 1 {
        at += literal::unit(&text[at..], quote).map_err(|(offset, message)| (at + offset, message))?.1;
        units += 1;
    }
    match (quote, units) {
        ('\'', 0) => Err((1, "empty rune literal or unescaped ' in rune literal".to_owned())),
        ('\'', 2..) => Err((0, "more than one character in rune literal".to_owned())),
        _ => Ok(()),
    }
}

/// Checks a numeric literal, and says which kind it is.
pub fn number(text: &str) -> Result<Token, Flaw> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) && (text.len() == 1 || !text.starts_with('0')) {
        return Ok(Token::Int);
    }
    let lower = text.to_ascii_lowercase();
    let body = lower.trim_end_matches('i');
    let (radix, base, prefix) = match body.as_bytes() {
        [b'0', b'x', ..] => (16, "hexadecimal", 2),
        [b'0', b'o', ..] => (8, "octal", 2),
        [b'0', b'b', ..] => (2, "binary", 2),
        [b'0', ..] if !lower.contains(['.', 'e', 'p', 'i']) => (8, "octal", 0),
        _ => (10, "decimal", 0),
    };
    let mark = body.find(|c| c == 'p' || (c == 'e' && radix != 16));
    let mantissa = &body[prefix..mark.unwrap_or(body.len())];
    let point = body.find('.');
    if let (Some(at), 2 | 8) = (point, radix) {
        return Err((at, format!("invalid radix point in {base} literal")));
    }
    if !mantissa.contains(|c: char| c.is_ascii_hexdigit()) {
        return Err((0, format!("{base} literal has no digits")));
    }
    match mark {
        Some(at) => exponent(&text[at..], radix).map_err(|message| (at, message))?,
        None if point.is_some() && radix == 16 => {
            return Err((0, "hexadecimal mantissa requires a 'p' exponent".to_owned()));
        }
        None => {}
    }
    if let Some((at, c)) = mantissa.char_indices().find(|(_, c)| c.is_ascii_digit() && !c.is_digit(radix)) {
        return Err((prefix + at, format!("invalid digit '{c}' in {base} literal")));
    }
    let is_digit = |at: usize| body[at..].starts_with(|c: char| c.is_digit(radix.max(10)));
    if let Some((at, _)) =
        body.match_indices('_').find(|&(at, _)| !(at == prefix || is_digit(at - 1)) || !is_digit(at + 1))
    {
        return Err((at, "'_' must separate successive digits".to_owned()));
    }
    Ok(match (body.len() < text.len(), point.or(mark)) {
        (true, _) => Token::Imaginary,
        (false, Some(_)) => Token::Float,
        (false, None) => Token::Int,
    })
}

fn exponent(text: &str, radix: u32) -> Result<(), String> {
    match text.as_bytes()[0] as char {
        mark @ ('e' | 'E') if radix != 10 => Err(format!("'{mark}' exponent requires decimal mantissa")),
        mark @ ('p' | 'P') if radix != 16 => Err(format!("'{mark}' exponent requires hexadecimal mantissa")),
        _ if !text.contains(|c: char| c.is_ascii_digit()) => Err("exponent has no digits".to_owned()),
        _ => Ok(()),
    }
}
