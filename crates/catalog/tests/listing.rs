//! Tools as clients are shown them.

use porthole_catalog::listing::{RUN_SQL_DEFINITION, tools_list};
use porthole_catalog::{Catalog, compile};
use serde_json::{Value, json};

fn catalog(keys: &str) -> String {
    format!("version = 1\n[[tool]]\nname = 'get_user_by_id'\ndescription = 'd'\npath = 'p'\n{keys}")
}

fn listed(keys: &str) -> Value {
    let compiled = compile(&catalog(keys)).unwrap();
    let list = tools_list(&Catalog::open(&compiled.bytes).unwrap());
    let list: Value = serde_json::from_str(&list).unwrap();
    let mut tools = list["tools"].as_array().unwrap().iter();
    tools
        .find(|tool| tool["name"] == "get_user_by_id")
        .unwrap()
        .clone()
}

fn schema(arg: &str) -> Value {
    listed(&format!("args.a = {{ {arg} }}"))["inputSchema"]["properties"]["a"].take()
}

#[test]
fn a_tool_has_a_title_and_says_that_its_world_is_closed() {
    let tool = listed("");
    assert_eq!(tool["title"], "Get user by ID");
    assert_eq!(
        tool["annotations"],
        json!({"readOnlyHint": true, "destructiveHint": false, "openWorldHint": false})
    );
}

#[test]
fn the_tool_for_sql_has_a_title_and_the_same_annotations() {
    let tool: Value = serde_json::from_str(RUN_SQL_DEFINITION).unwrap();
    assert_eq!(tool["title"], "Run SQL");
    assert_eq!(tool["annotations"], listed("")["annotations"]);
}

#[test]
fn an_enum_holds_only_strings_that_are_not_empty() {
    assert_eq!(
        schema("type = 'integer', enum = [1, 20], description = 'Rank.'"),
        json!({"type": "integer", "description": "Rank. One of 1, 20."})
    );
    assert_eq!(
        schema("type = 'array', items = 'number', enum = [0.5]"),
        json!({"type": "array", "items": {"type": "number"}, "description": "One of 0.5."})
    );
    assert_eq!(
        schema("enum = ['', 'on']"),
        json!({"type": "string", "enum": ["on"]})
    );
    assert_eq!(
        schema("enum = ['', 'on'], required = true"),
        json!({"type": "string", "description": r#"One of "", "on"."#})
    );
}

#[test]
fn a_pattern_is_listed_as_javascript_reads_it_or_in_words() {
    assert_eq!(schema(r"pattern = '^a\:\_$'")["pattern"], "^a:_$");
    assert_eq!(
        schema("pattern = '(?i)a'"),
        json!({"type": "string", "description": "Must match (?i)a"})
    );
}

#[test]
fn a_wildcard_is_told_in_the_description_and_is_no_property() {
    let tool = listed("args.'cf_*' = 'integer'\nargs.n = { description = 'Name.' }");
    assert_eq!(
        tool["description"],
        "d\nAlso takes arguments named like cf_*: {\"type\":\"integer\"}"
    );
    let properties = tool["inputSchema"]["properties"].as_object().unwrap();
    assert_eq!(Vec::from_iter(properties.keys()), ["cursor", "fields", "n"]);
    assert_eq!(properties["n"]["description"], "Name.");
}

#[test]
fn a_required_header_with_a_known_value_is_not_asked_for() {
    let tool = listed(
        "args.a = { in = 'header', required = true, enum = ['1'] }\n\
         args.b = { in = 'header', required = true }",
    );
    assert_eq!(tool["inputSchema"]["required"], json!(["b"]));
}

#[test]
fn a_wrong_use_of_these_keys_is_explained() {
    for (keys, cause) in [
        ("args.'x_*' = { in = 'header' }", "optional query filters"),
        ("args.'x_*' = { required = true }", "optional query filters"),
        ("args.a = { slashes = 'yes' }", r#"true, false or "url""#),
        ("other_paths = ['a/{id']", "a path under the base URL"),
        ("accept = 'json'", "a media type"),
    ] {
        let problems = compile(&catalog(keys)).unwrap_err().to_string();
        assert!(problems.contains(cause), "{problems}");
    }
}
