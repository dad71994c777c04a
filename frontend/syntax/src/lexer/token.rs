//! The kinds of token, and the patterns that find them.

use logos::{Lexer, Logos};

use crate::ast::{BinaryOp, LiteralKind, UnaryOp};

/// The patterns for names and literals take too much on purpose, so that a flaw in one gets its own message.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"[a-zA-Z_\u{80}-\u{10FFFF}][a-zA-Z0-9_\u{80}-\u{10FFFF}]*")] Name,
    #[regex(r"(0[bBoO]|[0-9])[0-9_]*(\.[0-9_]*)?([eEpP][+-]?[0-9_]*)?i?")]
    #[regex(r"\.[0-9][0-9_]*([eEpP][+-]?[0-9_]*)?i?")]
    #[regex(r"0[xX][0-9a-fA-F_]*(\.[0-9a-fA-F_]*)?([pP][+-]?[0-9_]*)?i?")] Int,
    Float,
    Imaginary,
    #[token("'", take_rest)] Rune,
    #[token("\"", take_rest)] #[token("`", take_rest)] String,
    #[token("//", take_rest)] #[token("/*", take_rest)] Comment,
    #[token("\n")] Newline,
    End,

    #[token("break")] Break, #[token("case")] Case, #[token("chan")] Chan, #[token("const")] Const,
    #[token("continue")] Continue, #[token("default")] Default, #[token("defer")] Defer, #[token("else")] Else,
    #[token("fallthrough")] Fallthrough, #[token("for")] For, #[token("func")] Func, #[token("go")] Go,
    #[token("goto")] Goto, #[token("if")] If, #[token("import")] Import, #[token("interface")] Interface,
    #[token("map")] Map, #[token("package")] Package, #[token("range")] Range, #[token("return")] Return,
    #[token("select")] Select, #[token("struct")] Struct, #[token("switch")] Switch, #[token("type")] Type,
    #[token("var")] Var,

    #[token("(")] LParen, #[token(")")] RParen, #[token("[")] LBracket, #[token("]")] RBracket,
    #[token("{")] LBrace, #[token("}")] RBrace,
    #[token(",")] Comma, #[token(";")] Semicolon, #[token(":")] Colon, #[token(".")] Dot, #[token("...")] Dots,
    #[token("=")] Assign, #[token(":=")] Define, #[token("++")] Inc, #[token("--")] Dec,
    #[token("<-")] Arrow, #[token("!")] Not, #[token("~")] Tilde,

    #[token("||", |_| BinaryOp::OrOr)] #[token("&&", |_| BinaryOp::AndAnd)]
    #[token("==", |_| BinaryOp::Eq)] #[token("!=", |_| BinaryOp::Ne)]
    #[token("<", |_| BinaryOp::Lt)] #[token("<=", |_| BinaryOp::Le)]
    #[token(">", |_| BinaryOp::Gt)] #[token(">=", |_| BinaryOp::Ge)]
    #[token("+", |_| BinaryOp::Add)] #[token("-", |_| BinaryOp::Sub)]
    #[token("|", |_| BinaryOp::Or)] #[token("^", |_| BinaryOp::Xor)]
    #[token("*", |_| BinaryOp::Mul)] #[token("/", |_| BinaryOp::Div)] #[token("%", |_| BinaryOp::Rem)]
    #[token("&", |_| BinaryOp::And)] #[token("&^", |_| BinaryOp::AndNot)]
    #[token("<<", |_| BinaryOp::Shl)] #[token(">>", |_| BinaryOp::Shr)]
    Operator(BinaryOp),

    #[token("+=", |_| BinaryOp::Add)] #[token("-=", |_| BinaryOp::Sub)]
    #[token("|=", |_| BinaryOp::Or)] #[token("^=", |_| BinaryOp::Xor)]
    #[token("*=", |_| BinaryOp::Mul)] #[token("/=", |_| BinaryOp::Div)] #[token("%=", |_| BinaryOp::Rem)]
    #[token("&=", |_| BinaryOp::And)] #[token("&^=", |_| BinaryOp::AndNot)]
    #[token("<<=", |_| BinaryOp::Shl)] #[token(">>=", |_| BinaryOp::Shr)]
    OpAssign(BinaryOp),
}

impl Token {
    pub const STAR: Token = Token::Operator(BinaryOp::Mul);
    pub const BAR: Token = Token::Operator(BinaryOp::Or);

    /// Whether a newline after this token is a semicolon.
    pub fn can_end_statement(self) -> bool {
        use Token::*;
        self.literal().is_some()
            || matches!(self, Name | Break | Continue | Fallthrough | Return | Inc | Dec | RParen | RBracket | RBrace)
    }

    /// Whether it starts a type that can't be read as any other expression.
    pub fn starts_type_literal(self) -> bool {
        use Token::*;
        matches!(self, LBracket | Chan | Func | Interface | Map | Struct)
    }

    pub fn starts_expression(self) -> bool {
        matches!(self, Token::Name | Token::LParen)
            || self.literal().is_some()
            || self.unary().is_some()
            || self.starts_type_literal()
    }

    pub fn literal(self) -> Option<LiteralKind> {
        Some(match self {
            Token::Int => LiteralKind::Int,
            Token::Float => LiteralKind::Float,
            Token::Imaginary => LiteralKind::Imaginary,
            Token::Rune => LiteralKind::Rune,
            Token::String => LiteralKind::String,
            _ => return None,
        })
    }

    pub fn unary(self) -> Option<UnaryOp> {
        Some(match self {
            Token::Operator(BinaryOp::Add) => UnaryOp::Plus,
            Token::Operator(BinaryOp::Sub) => UnaryOp::Neg,
            Token::Operator(BinaryOp::Xor) => UnaryOp::Complement,
            Token::Operator(BinaryOp::Mul) => UnaryOp::Star,
            Token::Operator(BinaryOp::And) => UnaryOp::Address,
            Token::Not => UnaryOp::Not,
            Token::Arrow => UnaryOp::Receive,
            Token::Tilde => UnaryOp::Tilde,
            _ => return None,
        })
    }
}

fn take_rest(lexer: &mut Lexer<Token>) {
    let start = lexer.span().start;
    let (length, _) = enclosed(&lexer.source().as_bytes()[start..]);
    lexer.bump(length - lexer.span().len());
}

/// The length of the comment, string or rune that `text` starts with, and whether it is closed.
/// A lone `/` has length 1.
pub fn enclosed(text: &[u8]) -> (usize, bool) {
    let through = |end: Option<usize>, extra| end.map_or((text.len(), false), |end| (end + extra, true));
    match text {
        [b'/', b'/', ..] => (memchr::memchr(b'\n', text).unwrap_or(text.len()), true),
        [b'/', b'*', rest @ ..] => through(memchr::memmem::find(rest, b"*/"), 4),
        [b'`', rest @ ..] => through(memchr::memchr(b'`', rest), 2),
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
                if byte == *quote {
                    return (at + 1, true);
                }
                at += if byte == b'\\' && text.get(at + 1).is_some_and(|&next| next != b'\n') { 2 } else { 1 };
            }
            (at, false)
        }
        _ => (1, true),
    }
}
