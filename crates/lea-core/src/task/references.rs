//! The parameters that a formula names.

/// Each `{Name}` of `formula`, outside its quoted texts.
pub fn names_in(formula: &str) -> impl Iterator<Item = &str> {
    let unquoted = formula.split('"').step_by(2);
    unquoted.flat_map(|part| part.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)))
}
