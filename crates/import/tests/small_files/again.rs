//! Importing over an earlier catalog.

use porthole_import::{Changes, import_again};

use crate::*;

fn operation(id: &str, arguments: &str) -> Value {
    let argument = |name| {
        with(
            query(name, json!({"type": "string"})),
            "description",
            json!("Old."),
        )
    };
    let parameters = Vec::from_iter(arguments.split_whitespace().map(argument));
    json!({"get": {"operationId": id, "summary": "Reads.", "tags": ["shop"], "parameters": parameters}})
}

fn shop() -> Value {
    spec(json!({
        "/logout": operation("logout", ""),
        "/orders": operation("list_orders", "status owner"),
        "/orders/{id}": operation("get_order", ""),
        "/salaries": operation("list_salaries", ""),
    }))
}

fn changed(mut spec: Value, path: &str, item: Value) -> Value {
    spec["paths"][path] = item;
    spec
}

fn without(mut spec: Value, path: &str) -> Value {
    spec["paths"].as_object_mut().unwrap().remove(path);
    spec
}

fn first(spec: &Value) -> String {
    run(spec, Options::default()).catalog
}

/// Replaces the first `old`, which must be there.
fn edit(catalog: &str, old: &str, new: &str) -> String {
    assert!(catalog.contains(old), "{old} is not in {catalog}");
    catalog.replacen(old, new, 1)
}

fn remove_tool(catalog: &str, name: &str) -> String {
    let blocks = catalog.split("\n[[tool]]\n");
    let others = blocks.filter(|block| !block.starts_with(&format!("name = \"{name}\"")));
    Vec::from_iter(others).join("\n[[tool]]\n")
}

/// The catalog as a release that kept no record wrote it.
fn without_record(catalog: &str) -> String {
    let keys = [
        "# Written",
        "[import]",
        "operations =",
        "settings =",
        "imported =",
        "returns =",
    ];
    let lines = catalog
        .lines()
        .filter(|line| !keys.iter().any(|key| line.starts_with(key)));
    let body = String::from_iter(lines.map(|line| format!("{line}\n")));
    let checksum = porthole_catalog::hash(body.as_bytes());
    format!("# Written by `porthole import`. Edit it freely. Checksum: {checksum:016x}\n{body}")
}

struct Again {
    text: String,
    changes: Changes,
}

impl Again {
    fn toml(&self) -> Value {
        toml::from_str(&self.text).unwrap()
    }

    fn names(&self) -> String {
        let tools = self.toml()["tool"].as_array().unwrap().clone();
        Vec::from_iter(tools.iter().map(|it| it["name"].as_str().unwrap())).join(" ")
    }
}

/// Also checks that importing once more changes nothing.
fn again_with(spec: &Value, catalog: &str, options: Options) -> Again {
    let done = import_again(&spec.to_string(), &options, catalog).unwrap();
    let once_more = import_again(&spec.to_string(), &options, &done.catalog).unwrap();
    assert_eq!(once_more.catalog, done.catalog);
    Again {
        text: done.catalog,
        changes: done.report.changes.unwrap(),
    }
}

fn again(spec: &Value, catalog: &str) -> Again {
    again_with(spec, catalog, Options::default())
}

fn refusal(spec: &Value, catalog: &str, options: Options) -> String {
    format!(
        "{:#}",
        import_again(&spec.to_string(), &options, catalog).unwrap_err()
    )
}

#[test]
fn with_no_change_in_the_api_an_edited_catalog_stays_byte_for_byte() {
    let mine =
        edit(&first(&shop()), "\n[[tool]]", "\n# Mine.\n[[tool]]") + "pinned = true  # Mine too.\n";
    for text in [mine.clone(), mine.replace('\n', "\r\n")] {
        assert_eq!(again(&shop(), &text).text, text);
    }
}

#[test]
fn edits_stay_and_the_apis_changes_come() {
    let mut mine = remove_tool(&first(&shop()), "list_salaries");
    mine = edit(
        &mine,
        "\"Reads.\"",
        "\"Mine.\"  # Why.\npaging = { rows = \"orders\" }",
    );
    mine = edit(&mine, "[\"shop\"]", "['sales']");
    mine = edit(&mine, "\"Old.\"", "'My status.'");
    mine = edit(&mine, "\"get_order\"", "\"order\"");
    mine += "\n[[tool]]\nname = 'own'\ndescription = 'd'\npath = 'own'\n";

    let mut api = changed(shop(), "/orders", operation("list_orders", "status since"));
    api["paths"]["/orders"]["get"]["summary"] = json!("Reads better.");
    api["paths"]["/orders"]["get"]["parameters"][0]["schema"]["enum"] = json!(["open"]);
    api["paths"]["/orders/{id}"]["get"]["summary"] = json!("Reads one.");
    let done = again(
        &changed(api, "/refunds", operation("list_refunds", "")),
        &mine,
    );

    assert_eq!(done.names(), "list_orders order own list_refunds");
    let orders = &done.toml()["tool"][0];
    assert!(done.text.contains("\"Mine.\"  # Why."));
    assert_eq!(
        (&orders["tags"], &orders["paging"]),
        (&json!(["sales"]), &json!({"rows": "orders"}))
    );
    let args = json!({
        "status": {"type": "string", "enum": ["open"], "description": "My status."},
        "since": {"type": "string", "description": "Old."},
    });
    assert_eq!(orders["args"], args);
    assert_eq!(done.changes.added, ["list_refunds: GET /refunds"]);
    assert_eq!(
        done.changes.updated,
        [
            "list_orders: -args.owner, +args.since, args.status",
            "order: description"
        ]
    );
    assert_eq!(
        done.changes.kept,
        ["list_orders: description, which the API changed too"]
    );
    assert_eq!(done.changes.left_out, ["list_salaries: GET /salaries"]);
}

#[test]
fn a_removed_tool_stays_out_until_it_is_named_though_its_operation_moves_or_vanishes() {
    let mine = remove_tool(&first(&shop()), "list_salaries");
    let gone = without(shop(), "/salaries");
    let mine = again(&gone, &mine).text;
    let renamed = changed(shop(), "/salaries", operation("list_pay", ""));
    let moved = changed(gone, "/v2/salaries", operation("list_salaries", ""));
    for api in [shop(), renamed, moved] {
        assert_eq!(again(&api, &mine).names(), "list_orders get_order");
    }
    let include = vec!["*".into(), "list_salaries".into()];
    let back = again_with(
        &shop(),
        &mine,
        Options {
            include,
            ..Options::default()
        },
    );
    assert_eq!(back.names(), "list_orders get_order list_salaries");
    let removed_again = remove_tool(&back.text, "list_salaries");
    assert_eq!(
        again(&shop(), &removed_again).names(),
        "list_orders get_order"
    );
}

#[test]
fn a_path_argument_cannot_reach_a_removed_tool() {
    let api = changed(shop(), "/orders/archive", operation("list_archive", ""));
    let done = again(&api, &remove_tool(&first(&api), "list_archive"));
    assert_eq!(
        done.toml()["tool"][1]["other_paths"],
        json!(["/orders/archive"])
    );
}

#[test]
fn a_removed_argument_stays_out_unless_the_api_comes_to_require_it() {
    let mine = edit(&first(&shop()), "args.owner", "# args.owner");
    let mut api = shop();
    api["paths"]["/orders"]["get"]["parameters"][1]["schema"]["type"] = json!("integer");
    assert_eq!(
        again(&api, &mine).toml()["tool"][0]["args"]["owner"],
        Value::Null
    );
    api["paths"]["/orders"]["get"]["parameters"][1]["required"] = json!(true);
    assert!(refusal(&api, &mine, Options::default()).contains("both changed args.owner"));
}

#[test]
fn an_edited_path_or_argument_that_the_api_changed_too_is_refused() {
    let narrowed = edit(&first(&shop()), "\"Old.\"", "\"Old.\", enum = [\"paid\"]");
    let api = changed(shop(), "/orders", operation("list_orders", "owner"));
    assert!(
        refusal(&api, &narrowed, Options::default())
            .contains("list_orders: you and the API both changed args.status")
    );

    let fixed = edit(&first(&shop()), "\"/salaries\"", "\"/salaries?team=1\"");
    let api = changed(
        without(shop(), "/salaries"),
        "/pay",
        operation("list_salaries", ""),
    );
    assert!(refusal(&api, &fixed, Options::default()).contains("both changed path"));
    // The advice in that error works.
    let own = &fixed[..fixed.rfind("imported =").unwrap()];
    assert_eq!(
        again(&api, own).toml()["tool"][2]["path"],
        "/salaries?team=1"
    );
}

#[test]
fn a_tool_whose_operation_is_gone_goes_unless_it_was_edited() {
    let mine = edit(&first(&shop()), "\"Reads.\"", "\"Mine.\"");
    let done = again(&without(without(shop(), "/orders"), "/salaries"), &mine);
    assert_eq!(done.names(), "list_orders get_order");
    assert_eq!(
        done.changes.removed,
        ["list_salaries: the description has no such operation"]
    );
    assert_eq!(
        done.changes.kept,
        ["list_orders: the description has no such operation"]
    );
}

#[test]
fn an_edited_catalog_recalls_its_options_until_others_are_given() {
    let options = Options {
        include: vec!["*".into(), "logout".into()],
        exclude: vec!["/salaries".into()],
        auth: Some("token".into()),
        base_url: Some("https://shop.example".into()),
        ..Options::default()
    };
    let mine = edit(&run(&shop(), options).catalog, "\"Reads.\"", "\"Mine.\"");
    let api = changed(shop(), "/salaries/all", operation("list_all", ""));
    let fetched_from = Url::parse("https://docs.example/api.json").ok();
    let done = again_with(
        &api,
        &mine,
        Options {
            fetched_from,
            ..Options::default()
        },
    );
    assert_eq!(done.names(), "logout list_orders get_order");
    let upstream =
        json!({"auth": "Authorization: Token {token}", "base_url": "https://shop.example"});
    assert_eq!(done.toml()["upstream"], upstream);

    let mine = edit(&mine, "shop.example", "mine.example");
    let base_url = Some("https://new.example".into());
    let done = again_with(
        &api,
        &mine,
        Options {
            base_url,
            ..Options::default()
        },
    );
    assert_eq!(done.toml()["upstream"]["base_url"], "https://new.example");
    let exclude = vec!["logout".into()];
    assert!(
        refusal(
            &api,
            &mine,
            Options {
                exclude,
                ..Options::default()
            }
        )
        .contains("logout: --include and --exclude")
    );
}

#[test]
fn an_unedited_catalog_is_replaced_and_keeps_its_names() {
    let recorded = first(&shop());
    let stored = without_record(&edit(&recorded, "list_orders", "list_orde"));
    let mut api = changed(shop(), "/orders", operation("search_orders", ""));
    api = changed(api, "/z", operation("list_orders", ""));
    for (earlier, name) in [(recorded, "list_orders"), (stored, "list_orde")] {
        let done = again(&api, &earlier);
        assert!(is_unedited(&done.text));
        assert!(
            done.names()
                .starts_with(&format!("{name} get_order list_salaries list_orders"))
        );
        assert_eq!(done.toml()["tool"][0]["args"], Value::Null);
    }
}

#[test]
fn an_edited_catalog_with_no_record_loses_nothing_and_gains_a_record() {
    let stored = remove_tool(&without_record(&first(&shop())), "list_salaries");
    let stored = edit(
        &edit(&stored, "\"Reads.\"", "\"Mine.\""),
        "args.owner",
        "# args.owner",
    );
    let mut api = changed(shop(), "/refunds", operation("list_refunds", ""));
    api["paths"]["/orders"]["get"]["responses"] = replies(object("id"));
    let api = without(api, "/orders/{id}");
    let done = again(&api, &stored);

    let mut lines = done.text.lines();
    for line in stored
        .lines()
        .skip(1)
        .filter(|line| !line.contains("logout") && !line.contains("Held back"))
    {
        assert!(line.is_empty() || lines.any(|it| it == line), "{line}");
    }
    assert_eq!(done.names(), "list_orders get_order");
    assert_eq!(done.toml()["tool"][0]["returns"], json!({"id": "string"}));
    assert_eq!(
        done.changes.left_out,
        ["list_refunds: GET /refunds", "list_salaries: GET /salaries"]
    );
    let later = again(&changed(api, "/z", operation("list_z", "")), &done.text);
    assert_eq!(later.names(), "list_orders get_order list_z");
}

#[test]
fn sets_of_suffixes_follow_the_api_and_an_edited_one_is_not_dropped() {
    let with_suffixes = |suffixes: &str| {
        let names = String::from_iter(suffixes.chars().map(|it| format!(" name__{it}")));
        changed(
            shop(),
            "/orders",
            operation("list_orders", &format!("name{names}")),
        )
    };
    let imported = first(&with_suffixes("abcdef"));
    let done = again(
        &with_suffixes("abcdefg"),
        &format!("{imported}pinned = true\n"),
    )
    .toml();
    let name = done["tool"][0]["args"]["name"]["lookups"].as_str().unwrap();
    assert_eq!(done["lookups"].as_object().unwrap().len(), 1);
    assert_eq!(done["lookups"][name]["g"], "same");

    let narrowed = edit(&imported, "a = \"same\", ", "");
    assert_eq!(again(&with_suffixes("abcdef"), &narrowed).text, narrowed);
    assert!(refusal(&with_suffixes("abcdefg"), &narrowed, Options::default()).contains("lookups."));
}

#[test]
fn arguments_in_a_table_of_their_own_are_updated_there() {
    let imported = first(&spec(
        json!({"/orders": operation("list_orders", "status")}),
    ));
    let line = imported
        .lines()
        .find(|it| it.starts_with("args.status"))
        .unwrap();
    let mine =
        edit(&imported, line, "") + "[tool.args.status]\ndescription = 'Mine.'\ntype = 'string'\n";
    let mut api = spec(json!({"/orders": operation("list_orders", "status owner")}));
    api["paths"]["/orders"]["get"]["parameters"][0]["schema"]["type"] = json!("integer");
    let args = again(&api, &mine).toml()["tool"][0]["args"].take();
    assert_eq!(
        args["status"],
        json!({"type": "integer", "description": "Mine."})
    );
    assert_eq!(args["owner"]["type"], "string");
}

#[test]
fn what_is_no_imported_catalog_or_is_damaged_is_refused() {
    let imported = first(&shop());
    let cases = [
        ("version = 1\n".to_owned(), "not written by an import"),
        (format!("{imported}["), "not valid TOML"),
        (format!("{imported}pined = true\n"), "would not compile"),
        (
            edit(&imported, "imported = \"", "imported = \"!"),
            "of list_orders is damaged",
        ),
        (
            edit(&imported, "operations =", "# operations ="),
            "[import] table is damaged",
        ),
    ];
    for (catalog, cause) in cases {
        let error = refusal(&shop(), &catalog, Options::default());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_renamed_argument_that_the_api_changed_or_dropped_is_refused() {
    let mine = edit(
        &first(&shop()),
        "args.owner = {",
        "args.seller = { wire = 'owner',",
    );
    assert_eq!(again(&shop(), &mine).text, mine);

    let mut retyped = shop();
    retyped["paths"]["/orders"]["get"]["parameters"][1]["schema"] = json!({"type": "integer"});
    let dropped = changed(shop(), "/orders", operation("list_orders", "status"));
    for api in [retyped, dropped] {
        assert!(refusal(&api, &mine, Options::default()).contains("both changed args.owner"));
    }
}

#[test]
fn a_comment_within_a_tool_is_an_edit_unless_the_import_wrote_it() {
    let api = changed(
        shop(),
        "/orders",
        operation("list_orders", "status api_key"),
    );
    let imported = first(&api) + "# Mine, and about no tool.\n";
    assert!(imported.contains("# Left out: api_key"));
    let gone = without(api, "/orders");
    assert_eq!(again(&gone, &imported).names(), "get_order list_salaries");
    for (old, new) in [
        ("args.status", "# Mine.\nargs.status"),
        ("path = \"/orders\"", "path = \"/orders\" # Mine."),
    ] {
        let done = again(&gone, &edit(&imported, old, new));
        assert_eq!(done.names(), "list_orders get_order list_salaries");
    }
}

#[test]
fn an_argument_on_several_lines_keeps_its_comments() {
    let api = |arguments| spec(json!({"/orders": operation("list_orders", arguments)}));
    let line = "args.status = { type = \"string\", description = \"Old.\" }\n";
    let lines =
        "[tool.args.status]\n# Above.\ntype = \"string\" # Beside.\ndescription = \"Old.\"\n";
    let mine = edit(&first(&api("status")), line, "") + lines;

    let mut newer = api("status");
    let parameter = &mut newer["paths"]["/orders"]["get"]["parameters"][0];
    parameter["schema"] = json!({"type": "integer", "minimum": 1});
    parameter["description"] = json!("New.");
    let expected = lines.replace("string", "integer").replace("Old", "New") + "minimum = 1\n";
    let text = again(&newer, &mine).text;
    assert!(text.ends_with(&expected), "{text}");
}
