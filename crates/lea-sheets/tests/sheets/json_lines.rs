use crate::{check, refused};

#[test]
fn values_keep_their_spelling_and_keys_come_in_any_order() {
    let text = r#"{"nom": "Zo\u00e9", "montant": 1.50, "vu": true, "tags": [1]}

{"vu": null, "Montant": 12345678901234567890123, "nom": "a\nb", "autre": 1}"#;
    let table = check(text, &[["Zoé", "1.50", "true", "[1]"], ["a\nb", "12345678901234567890123", "", ""]]);
    assert_eq!(table.header.names, ["nom", "montant", "vu", "tags"]);
    assert_eq!(table.lines(), [1, 3]);
    assert!(table.remarks.contains("\"autre\" on line 3"));
}

#[test]
fn a_faulty_line_is_named() {
    refused("{\"nom\":1}\n{\"nom\":{\"a\":1}}", "nested_value", "line 2");
    refused("{\"nom\":1,\"code\":2}\n{\"nom\":1}", "missing_key", "line 2 has no key \"code\"");
    refused("{\"nom\":1}\n{\"nom\":1,\"code\":2}", "missing_key", "line 1 has no key \"code\"");
    refused("{\"nom\":1}\n{\"nom\":1,\"nom\":2}", "doubled_column", "row 2");
    refused("{\"nom\":1}\n{\"nom\":", "bad_json_line", "line 2");
    refused("{\"nom\":1}{\"nom\":2}", "bad_json_line", "line 1");
    refused("[\n  {\"nom\":1}\n]", "bad_json_line", "no list around");
    refused("# export\n{\"nom\":1}", "bad_json_line", "line 1");
}
