//! JSON and YAML, and files that are broken.

use crate::*;

#[test]
fn a_file_that_is_no_description_is_told_so() {
    for text in [
        "",
        "hello",
        "[1]",
        r#"{"a": 1}"#,
        "<html></html>",
        "{\"openapi\": ",
        "a: [",
        "version = 1",
    ] {
        assert!(
            error(text).contains("not an OpenAPI description"),
            "{text}: {}",
            error(text)
        );
    }
    assert!(error("swagger: '1.2'").contains("Swagger 2.0"));
    assert!(error("openapi: 3.1.0\npaths: {/a: {post: {}}}").contains("no GET operation"));
    assert!(
        error("openapi: 3.1.0\npaths: {/a: {get: {}}}\n---\nopenapi: 3.1.0")
            .contains("second document")
    );
}

#[test]
fn yaml_values_keep_their_spelling() {
    let text = "swagger: 2.0\npaths:\n  /t:\n    get:\n      parameters:\n      \
                - {name: v, in: query, required: yes, type: string, enum: [no, 1.10, 007, 2024-01-01, null]}";
    let catalog: Value =
        toml::from_str(&import(text, &Options::default()).unwrap().catalog).unwrap();
    let expected =
        json!({"type": "string", "required": true, "enum": ["no", "1.10", "007", "2024-01-01"]});
    assert_eq!(catalog["tool"][0]["args"]["v"], expected);
}

#[test]
fn yaml_with_merges_a_mark_and_windows_line_ends_reads_like_its_json() {
    let yaml = "\u{feff}openapi: 3.0.3\r\ninfo: {title: Shop}\r\nx-q: &q {in: query, name: no, schema: {type: integer}}\r\n\
                paths:\r\n  /t:\r\n    get:\r\n      parameters:\r\n      - {name: a, <<: *q}\r\n";
    let json = get(
        "/t",
        json!({"parameters": [query("a", json!({"type": "integer"}))]}),
    );
    assert_eq!(
        import(yaml, &Options::default()).unwrap().catalog,
        run(&json, Options::default()).catalog
    );
}

#[test]
fn aliases_cannot_multiply_the_file() {
    let levels: String = (1..60)
        .map(|n| format!("x{n}: &a{n} {{allOf: [*a{0}, *a{0}, *a{0}]}}\n", n - 1))
        .collect();
    let paths = "paths: {/t: {get: {parameters: [{name: a, in: query, schema: *a59}]}}}";
    assert!(
        import(
            &format!("openapi: 3.0.0\nx0: &a0 {{}}\n{levels}{paths}"),
            &Options::default()
        )
        .is_ok()
    );

    let wide: String = (0..2000).map(|n| format!("k{n}: 1, ")).collect();
    assert!(
        error(&format!(
            "a: &a {{{wide}}}\nb:\n{}",
            "- <<: *a\n".repeat(2000)
        ))
        .contains("multiply")
    );
    let deep: String = (1..500)
        .map(|n| format!("x{n}: &a{n} [*a{}]\n", n - 1))
        .collect();
    assert!(error(&format!("x0: &a0 []\n{deep}")).contains("levels of nesting"));
}

#[test]
fn an_operation_that_cannot_be_used_is_reported_and_the_rest_go_on() {
    let needs = |parameter: Value| json!({"get": {"parameters": [parameter]}});
    let paths = json!({
        "/a": needs(json!({"$ref": "#/nowhere"})),
        "/b": needs(json!({"$ref": "other.yaml#/p"})),
        "/c": needs(json!({"$ref": "#/paths/~1c/get/parameters/0"})),
        "/d": needs(json!({"name": "s", "in": "cookie", "required": true})),
        "/e/{open": {"get": {}},
        "/f/../g": {"get": {}},
        "/h": {"get": 7},
        "/i": {"get": {"servers": [{"url": "https://other.example"}]}},
        "/ok": {"get": {}},
    });
    let done = run(&spec(paths), Options::default());
    assert_eq!(taken(&done), ["get_ok"]);
    let causes = [
        "names nothing",
        "another file",
        "back to itself",
        "cookie",
        "braces",
        "`..`",
        "object",
        "server",
    ];
    assert_eq!(done.report.unusable.len(), causes.len());
    for (omitted, cause) in done.report.unusable.iter().zip(causes) {
        assert!(
            omitted.reason.contains(cause) && done.catalog.contains(&omitted.reason),
            "{omitted:?}"
        );
    }
}

#[test]
fn an_edit_is_noticed_but_new_line_ends_are_not() {
    let text = run(&get("/t", json!({})), Options::default()).catalog;
    assert!(is_unedited(&text) && is_unedited(&text.replace('\n', "\r\n")));
    assert!(
        !is_unedited(&text.replace("get_t", "mine")) && !is_unedited(&format!("{text}# mine\n"))
    );
}

#[test]
fn a_long_list_of_numbers_is_read_and_a_table_of_them_is_refused() {
    let row = |numbers| format!("[{}1]", "1,".repeat(numbers));
    let with_data = |data| {
        format!(r#"{{"openapi": "3.0.0", "x-data": {data}, "paths": {{"/t": {{"get": {{}}}}}}}}"#)
    };
    assert!(import(&with_data(row(1_000_000)), &Options::default()).is_ok());
    let table = format!("[{}]", vec![row(1000); 1000].join(","));
    assert!(error(&with_data(table)).contains("5 times its size"));
    // The end of this one is broken, and is never reached.
    assert!(error(&format!("x: {} ]]", row(3_000_000))).contains("5 times its size"));
}

#[test]
fn a_path_of_very_many_arguments_is_reported() {
    let path = String::from_iter((0..40_000).map(|n| format!("/{{a{n}}}")));
    let file = spec(json!({path: {"get": {}}, "/ok": {"get": {}}}));
    let report = run(&file, Options::default()).report;
    assert!(report.unusable[0].reason.contains("over 1000 bytes"));
}
