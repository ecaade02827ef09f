//! The names and descriptions of tools and arguments.

use crate::*;

fn names(ids: &[Option<&str>]) -> Vec<String> {
    let item = |(n, id)| (format!("/p{n}/{{id}}"), json!({"get": {"operationId": id}}));
    let done = run(
        &spec(Value::Object(ids.iter().enumerate().map(item).collect())),
        Options::default(),
    );
    done.report
        .taken
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn a_tool_is_named_after_its_id_or_else_its_path() {
    let ids = [
        Some("listAPIUsers"),
        Some("repos/get-one"),
        None,
        Some("list_api_users"),
        Some("callOperation"),
    ];
    assert_eq!(
        names(&ids),
        [
            "list_api_users",
            "repos_get_one",
            "get_p2_by_id",
            "get_p3_by_id",
            "get_p4_by_id"
        ]
    );
}

#[test]
fn the_plural_of_an_abbreviation_is_one_word() {
    let ids = [
        "getHTTPStatusForIDs",
        "listAPIsByURLs",
        "getPDFAsText",
        "listAPIUsers",
    ]
    .map(Some);
    assert_eq!(
        names(&ids),
        [
            "get_http_status_for_ids",
            "list_apis_by_urls",
            "get_pdf_as_text",
            "list_api_users"
        ]
    );
}

#[test]
fn a_description_is_short_plain_and_never_empty() {
    let cases = [
        (json!({"operationId": "orders_list"}), "List orders."),
        (
            json!({"operationId": "orders_list", "description": "Order Viewset"}),
            "List orders.",
        ),
        (
            json!({"operationId": "orders_list", "description": "What was sold."}),
            "List orders. What was sold.",
        ),
        (
            json!({"summary": "Orders", "description": "Required scope: a\n\nSee <b>the</b> [list](x).\n\nMore."}),
            "Orders. See the list.",
        ),
        (
            json!({"description": format!("Get orders. {}", "word ".repeat(99)), "deprecated": true}),
            "Deprecated. Get orders.",
        ),
    ];
    for (operation, expected) in cases {
        assert_eq!(
            catalog(&get("/t", operation))["tool"][0]["description"],
            expected
        );
    }
}

#[test]
fn long_ids_that_differ_only_at_the_end_get_distinct_short_names() {
    let ids = ["a", "b"].map(|end| {
        format!(
            "readEveryRegisteredCustomerAccountStatement{}{end}",
            "x".repeat(30)
        )
    });
    let names = names(&ids.each_ref().map(|id| Some(id.as_str())));
    assert!(
        names.len() == 2 && names[0] != names[1] && names.iter().all(|name| name.len() <= 40),
        "{names:?}"
    );
}

#[test]
fn awkward_parameters_get_distinct_names_and_keep_theirs_on_the_wire() {
    let parameters = ["id", "page[size]", "page_size", "born<", "fields", "cursor"]
        .map(|it| query(it, json!({})));
    let args = &catalog(&get("/t/{id}", json!({"parameters": parameters})))["tool"][0]["args"];
    let wires = args
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, arg)| (name.clone(), arg["wire"].clone()));
    let expected = json!({
        "id": null, "id_query": "id", "page_size": null, "page_size_query": "page[size]", "born_lt": "born<",
        "fields_query": "fields", "cursor_query": "cursor",
    });
    assert_eq!(Value::Object(wires.collect()), expected);
}

#[test]
fn a_long_id_loses_whole_words_and_keeps_what_it_reads() {
    let cases = [
        (
            "/a",
            "circuits",
            "circuits_virtual_circuit_terminations_paths_retrieve",
            "virtual_circuit_terminations_paths_get",
        ),
        (
            "/v1/controllerrevisions",
            "apps_v1",
            "listAppsV1ControllerRevisionForAllNamespaces",
            "list_v1_controller_revision_namespaces",
        ),
        (
            "/a",
            "orgs",
            "getTheListOfOutsideCollaboratorsForAnOrganization",
            "get_outside_collaborators_organization",
        ),
        (
            "/api/v1/customers/{id}/bills",
            "x",
            "unpaid_bills_api_v1_customers__id__bills_get",
            "unpaid_bills",
        ),
        (
            "/bills",
            "x",
            "listallunpaidbillsofallcustomersinallcountries",
            "get_bills",
        ),
    ];
    for (path, tag, id, expected) in cases {
        let done = run(
            &get(path, json!({"operationId": id, "tags": [tag]})),
            Options::default(),
        );
        assert_eq!(taken(&done), [expected]);
    }
}

#[test]
fn an_accent_is_dropped_from_a_name_however_it_is_encoded() {
    let catalogs = ["créerÉlément", "cre\u{301}erE\u{301}le\u{301}ment"]
        .map(|id| catalog(&get("/t", json!({"operationId": id, "summary": id}))));
    assert_eq!(catalogs[0]["tool"][0]["name"], "creer_element");
    assert_eq!(catalogs[0], catalogs[1]);
}

#[test]
fn more_operations_than_there_are_short_digests_can_share_a_name() {
    // Other scripts are dropped from a name, so each of these wants to be `get`.
    let letter = |n: u32| char::from_u32(0x4e00 + n).unwrap();
    let paths = (0..66_000).map(|n| format!("/{}{}", letter(n / 300), letter(n % 300)));
    let paths = paths
        .chain(["/ok".into()])
        .map(|it| (it, json!({"get": {}})));
    let options = Options {
        include: vec!["get_ok".into()],
        ..Options::default()
    };
    assert_eq!(
        run(&spec(paths.collect()), options).report.not_chosen,
        66_000
    );
}
