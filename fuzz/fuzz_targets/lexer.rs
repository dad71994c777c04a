//! Tokens come in order and within the file, and a literal that the lexer accepts can be decoded.

#![no_main]

use goesc_fuzz::{check_refusal, with_file};
use goesc_syntax::{Lexer, Token, literal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file(bytes, |parser, id| {
        let file = parser.sources().file(id);
        let mut lexer = match Lexer::new(parser.arena(), &file, file.span()) {
            Ok(lexer) => lexer,
            Err(error) => return check_refusal(&[error], parser.sources()),
        };
        let mut previous = file.base;
        loop {
            let (token, span) = lexer.next_token();
            assert!(previous <= span.start && span.start <= span.end && span.end <= file.span().end);
            previous = span.end;
            match token {
                Token::End => break,
                Token::Int | Token::Float | Token::Imaginary => _ = literal::number(lexer.slice()),
                Token::Rune => _ = literal::rune(lexer.slice()),
                Token::String => {
                    literal::string(lexer.slice());
                    assert_eq!(literal::string_length(lexer.slice()), Some(lexer.slice().len()));
                }
                _ => {}
            }
        }
        // `//line` comments have moved positions by now.
        file.location(previous);
        if !lexer.errors.is_empty() {
            check_refusal(&lexer.errors, parser.sources());
        }
    });
});
