//! The table of special functions agrees with the built-in packages.

use goesc_analysis::Options;
use goesc_ir::traits::table::{FUNCTIONS, Fact};

use crate::analyse;
use crate::recorded::find;

/// These are read from Go's own source.
const NOT_BUILT_IN: [&str; 4] = ["encoding/binary", "internal/abi", "internal/byteorder", "internal/synctest"];

/// Go's own packages have these functions, and the built-in ones don't.
const ONLY_IN_GO: [&str; 1] = ["math.sqrt"];

#[test]
fn every_row_names_a_function_and_every_model_fits_its_parameters() {
    let source = "package main\nimport \"unique\"\nfunc main() { unique.Make(1) }";
    analyse(source, Options::default(), |program| {
        let mut missing = Vec::new();
        for (path, rows) in FUNCTIONS.iter().filter(|(path, _)| !NOT_BUILT_IN.contains(path)) {
            for (fact, local) in rows.iter().flat_map(|(fact, names)| names.iter().map(move |name| (fact, name))) {
                let name = format!("{path}.{local}");
                // An instance, or an unexported method, has an id only once some code has mentioned it.
                let known = program.ir().funcs.iter().find(|(_, func)| func.name == name).map(|(id, _)| id);
                let Some(func) = known.or_else(|| find(program, &name)) else {
                    missing.push(name);
                    continue;
                };
                program.prepare(func).unwrap();
                if let Fact::Modelled(model) = fact {
                    let func = &program.ir().funcs[func];
                    assert_eq!((func.traits.model, func.params.len()), (Some(model), model.params.len()), "{name}");
                }
            }
        }
        missing.sort();
        missing.dedup();
        assert_eq!(missing, ONLY_IN_GO);
    });
}
