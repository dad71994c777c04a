//! Names what a page puts around or inside code, and a reader copies with it: line numbers, fences, prompts, `...`.
//!
//! Method: only places where valid Go can't have such text are looked at, so strings and comments never count.

use crate::lexer::{Lexer, Token};
use crate::{Diagnostic, SourceFile, Span};

pub enum Survey {
    /// The first of it.
    Debris(Diagnostic),
    /// There is no code, or there is a package clause somewhere, so the file is no snippet.
    NoSnippet,
    Snippet,
}

pub fn survey(file: &SourceFile, mut lexer: Lexer) -> Survey {
    let (mut depth, mut previous, mut starts_statement, mut has_clause) = (0u32, None, true, false);
    loop {
        let (token, span) = lexer.next_token();
        let (before, after) = lexer.text().split_at(file.offset(span.start));
        match token {
            Token::End if has_clause || previous.is_none() => return Survey::NoSnippet,
            Token::End => return Survey::Snippet,
            Token::Package => has_clause = true,
            Token::LParen | Token::LBracket | Token::LBrace => depth += 1,
            Token::RParen | Token::RBracket | Token::RBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        if is_elision(previous, after) {
            let message = "... stands for code that was left out; write that code, or delete the dots";
            return Survey::Debris(Diagnostic::new(span, message));
        }
        if starts_statement {
            // The lexer has passed over any characters that Go lacks, such as `$`.
            let skipped = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{FEFF}').trim_start();
            let start = before.len() - skipped.len();
            let line = lexer.text()[start..].lines().next().unwrap_or_default().trim_end();
            if let Some(message) = describe(line).filter(|_| !skipped.contains("*/")) {
                let span = Span::new(file.base.plus(start), file.base.plus(start + line.len()));
                return Survey::Debris(Diagnostic::new(span, message));
            }
        }
        starts_statement = depth == 0 && token == Token::Semicolon && span.start == span.end;
        previous = Some(token);
    }
}

/// Go's own dots follow an operand or a `[`, or have a type after them.
fn is_elision(previous: Option<Token>, text: &str) -> bool {
    let Some(rest) = text.strip_prefix("...").or(text.strip_prefix('…')) else { return false };
    let rest = rest.trim_start_matches([' ', '\t', '\r', '.']);
    previous.is_none_or(|token| !token.can_end_statement() || token == Token::Return)
        && (rest.is_empty() || rest.starts_with(['\n', '/', '}', ')', ',', ';', '{']))
}

/// What a line is, if no declaration or statement can start as it does.
fn describe(line: &str) -> Option<&'static str> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some(match word {
        _ if word.starts_with("```") || word.starts_with("~~~") => {
            "a Markdown fence was pasted with the code; delete the lines that start and end the block"
        }
        _ if is_numbered(line) => "line numbers were pasted with the code; delete the number from each line",
        "*" if assigns_through_pointer(rest) => return None,
        _ if matches!(word, "*" | "-" | "–") || word.starts_with(['•', '◦', '‣', '▪', '●', '·']) => {
            "a bullet was pasted with the code; delete it from each line"
        }
        _ if word.starts_with('+') => "the + of a diff was pasted with the code; delete it from each line",
        "$" | "%" | ">" | "❯" | "➜" => {
            "a shell prompt or a quotation mark was pasted with the code; keep only the Go"
        }
        "go" if is_go_command(rest) => "a shell command was pasted with the code; delete it and its output",
        _ if word == "#" || is_position(word) => "a command's output was pasted with the code; delete it",
        _ => return None,
    })
}

/// `12 x := 1`, `12. x := 1`, `12x := 1` or `12`, but not `12 * 3`.
fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let code = rest.trim_start();
    rest.len() < line.len() && (!code.starts_with(['+', '-', '*', '/', '%', '<', '>']) || code.starts_with("//"))
}

/// Whether `* p = 1`, `* p++` or `* c <- 1` is meant.
fn assigns_through_pointer(rest: &str) -> bool {
    let target = rest.split('=').next().unwrap_or(rest);
    !target.ends_with(':') && ["=", "++", "--", "<-"].iter().any(|operator| rest.contains(operator))
}

/// `go build -gcflags=-m`, but not `go build ()`.
fn is_go_command(arguments: &str) -> bool {
    let mut words = arguments.split_whitespace();
    matches!(words.next(), Some("build" | "run" | "test" | "tool" | "vet"))
        && !words.next().is_some_and(|word| word.starts_with(['(', '[']))
}

/// `./main.go:8:2:`
fn is_position(word: &str) -> bool {
    word.split_once(".go:").is_some_and(|(name, _)| !name.contains(['"', '`', '*']) && !name.contains("//"))
}
