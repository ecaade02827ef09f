//! What the mask makes of secrets by their content and by their place, to the letter.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::tests::scenario::{Scenario, reply};

/// What `PW` stands for. It is a poor password, so that its looks give nothing away.
const SECRET: &str = "letmein";

fn serving(status: u16, media_type: &'static str, body: String) -> Scenario {
    Scenario::new().api(move |_| reply(status, &[("content-type", media_type)], body.clone()))
}

/// Checks that each `PW` is replaced and nothing else is, in a result and in an error.
#[track_caller]
fn masks_as(media_type: &'static str, body: &str) {
    let expected = body.replace("PW", "[redacted]");
    let text = |status| {
        serving(status, media_type, body.replace("PW", SECRET))
            .read()
            .text
    };
    assert_eq!(text(200), expected);
    assert_eq!(
        text(500),
        format!("HTTP 500 error for http://api.test/base/rows/: {expected}")
    );
}

#[track_caller]
fn masks(body: &str) {
    masks_as("application/json", body);
}

/// The same for a text as a body, in a JSON string, in JSON in one, and in a cell of CSV.
#[track_caller]
fn masks_anywhere(text: &str) {
    masks_as("text/plain", &format!("Start\n{text}\nEnd"));
    let in_string = json!({"id": 1, "note": text}).to_string();
    masks(&in_string);
    masks(
        &in_string
            .replace('/', r"\/")
            .replace('=', r"\u003d")
            .replace('&', r"\u0026"),
    );
    masks(&json!({"id": 1, "log": format!("got {in_string} back")}).to_string());
    masks_as(
        "text/csv",
        &format!("id,note,n\n1,\"{}\",2\n", text.replace('"', "\"\"")),
    );
}

#[test]
fn only_the_secret_in_a_text_is_replaced() {
    for text in [
        "postgres://admin:PW@db:5432/main",
        "redis://:PW@cache",
        "Server=db;User Id=sa;Password=PW;",
        "https://hook.example/in?token=PW&format=json",
        "https://files.example/a.pdf?X-Amz-Expires=60&X-Amz-Signature=PW",
        "https://hooks.slack.com/services/PW",
        "DB_PASSWORD=PW",
        "gh auth login --with-token <<< PW",
        "run --password=PW --verbose",
        "Authorization: Bearer PW",
        "curl -H 'X-Api-Key: PW' https://a.example",
        r#"sent {"user":"ana","password":"PW"}"#,
        "env:\n  - name: DB_PASSWORD\n    value: PW\n  - name: PORT\n    value: http",
        "snmp-server community PW RO",
    ] {
        masks_anywhere(text);
    }
}

#[test]
fn text_that_only_speaks_of_secrets_is_whole() {
    for text in [
        "token = make_token(user)",
        "https://user@host/?q=password&page_token=abc",
        "Password: must be longer",
        "DB_PASSWORD=${DB_PASSWORD}",
    ] {
        masks_anywhere(text);
    }
    masks_as("application/xml", "<result>pass</result>");
}

#[test]
fn json_in_a_string_is_masked_as_json_and_keeps_its_layout() {
    let inner = r#"{ "tacacs": {"key": "PW"}, "env": [{"value": "PW", "name": "API_TOKEN"}] }"#;
    masks(&json!({"id": 1, "annotation": inner}).to_string());
    masks(&json!({"id": 1, "args": r#"["--password", "PW"]"#}).to_string());
}

#[test]
fn a_header_keeps_its_scheme() {
    masks(r#"{"id":1,"authorization_header":"Bearer PW"}"#);
    masks(r#"{"id":1,"headers":[["Accept","*/*"],["Authorization","Bearer PW"]]}"#);
}

#[test]
fn an_argument_is_known_by_the_one_before() {
    masks(r#"{"id":1,"Cmd":["mysql","-pPW","--password","PW","--token=PW","--user","ana"]}"#);
}

#[test]
fn a_header_is_known_in_a_flat_list_of_names_and_values() {
    masks(r#"{"id":1,"raw":["Host","a.example","Authorization","Bearer PW","Accept","*/*"]}"#);
    let body = r#"{"id":1,"raw":["X-Api-Key","PW","Host","a.example","authorization","PW"]}"#;
    let shown = serving(200, "application/json", body.replace("PW", "hunter2")).read();
    assert_eq!(shown.text, body.replace("PW", "[redacted]"));
}

#[test]
fn a_list_of_the_names_of_headers_stays() {
    masks(r#"{"id":1,"allowed":["Authorization","Content-Type","X-Api-Key","X-B3-TraceId"]}"#);
    masks(r#"{"id":1,"allowed":["X-Api-Key","Accept","Cookie","If-None-Match","Origin"]}"#);
}

#[test]
fn a_value_is_known_by_its_record() {
    masks(r#"[{"name":"DB_PASSWORD","data":"PW"},{"key":"PAYMENTS","value":"PW","masked":true}]"#);
    masks(r#"[{"field":"password","old":"PW","new":"PW"},{"name":"Admin password","value":"PW"}]"#);
}

#[test]
fn a_title_hides_neither_key_nor_amount() {
    masks(r#"[{"name":"Reset password","key":"PROJ-12"},{"name":"Forgot password","value":412}]"#);
    let issues = r#"[{"key":"PROJ-12"},{"key":"bug"}]"#;
    for path in [
        "projects/password-reset/issues/",
        "projects/secrets/issues/",
    ] {
        assert_eq!(
            Scenario::new()
                .answering(issues)
                .call(json!({"path": path}))
                .text,
            issues
        );
    }
    let tokens = Scenario::new().answering(r#"{"id":1,"key":"letmein"}"#);
    for path in ["password-reset/", "projects/shop/tokens/3"] {
        assert_eq!(
            tokens.call(json!({"path": path})).json()["key"],
            "[redacted]"
        );
    }
}

#[test]
fn a_csv_has_one_header_whatever_its_other_cells() {
    for header in [
        "user,password,2024",
        "a: b,password,c",
        "\"a\nb\",Wi-Fi password,c",
    ] {
        masks_as("text/csv", &format!("{header}\nana,PW,1\nuser,PW,2\n"));
    }
    masks_as("text/plain", "user,password,2024\nana,PW,1\n");
    masks_as("text/csv", "id,title\nT-1,Password reset\nT-2,Printer\n");
    masks_as("text/csv", "name,result\nBob,pass\nAnn,fail\n");
    masks_as("text/csv", "id,password\n1,PW\n\nbob,PW\n");
}

fn tables(rows: usize) -> [Value; 4] {
    let rows = Vec::from_iter((0..rows).map(|n| json!([format!("u{n}@a.example"), SECRET])));
    let columns = json!(["email", "iban"]);
    let with_header = [vec![columns.clone()], rows.clone()].concat();
    [
        json!({"columns": columns, "rows": rows}),
        json!({"data": rows, "headers": columns}),
        json!({"values": with_header}),
        json!(with_header),
    ]
}

fn hiding_iban(body: impl ToString) -> Scenario {
    let catalog = "results.hide = ['iban']\ntool = [{name='read', description='d', path='a'}]";
    Scenario::with_catalog(catalog).answering(body)
}

#[test]
fn a_column_stays_hidden_wherever_its_table_is_cut() {
    for table in tables(60) {
        let outcomes = hiding_iban(&table)
            .set("MAX_RESULT_CHARS", 700)
            .walk(json!({}));
        let all = String::from_iter(outcomes.iter().map(|it| it.json().to_string()));
        assert!(outcomes.len() > 2 && !all.contains(SECRET), "{all}");
        assert_eq!(all.matches(r#"@a.example","[redacted]"]"#).count(), 60);
        let whole = hiding_iban(&table).call(json!({})).text;
        assert_eq!(whole, table.to_string().replace(SECRET, "[redacted]"));
    }
}

#[test]
fn a_name_that_the_catalog_hides_is_hidden_by_place_and_in_text() {
    let body = r#"[{"name":"IBAN","value":12},{"field":"iban","old":"PW"},{"id":1,"note":"iban=PW, paid"}]"#;
    let text = hiding_iban(body.replace("PW", SECRET)).call(json!({})).text;
    assert_eq!(
        text,
        body.replace("PW", "[redacted]")
            .replace("12", r#""[redacted]""#)
    );
}

#[test]
fn a_column_that_the_catalog_hides_is_hidden_in_a_table_inside_a_string() {
    for table in [
        "owner,iban\nbob,PW\n",
        "| owner | iban |\n|---|---|\n| bob | PW |",
        "<table><tr><th>Owner</th><th>IBAN</th></tr><tr><td>bob</td><td>PW</td></tr></table>",
    ] {
        let outcome =
            hiding_iban(json!({"id": 1, "s": table.replace("PW", "5000")})).call(json!({}));
        assert_eq!(outcome.json()["s"], table.replace("PW", "[redacted]"));
    }
}

#[test]
fn json_within_a_text_loses_only_its_secrets() {
    let text =
        r#"sent { "Authorization": "Bearer PW" } and [{"name":"DB_PASSWORD", "data":"PW"}, 7]."#;
    let outcome = Scenario::new()
        .answering(json!({"id": 1, "log": text.replace("PW", SECRET)}))
        .read();
    assert_eq!(outcome.json()["log"], text.replace("PW", "[redacted]"));
}

#[test]
fn a_secret_is_found_on_either_side_of_a_window_of_a_long_text() {
    let line = "é ".repeat(9) + "url=redis://:PW@cache \"x\"\n";
    let text = line.repeat(20_000);
    let expected = text.replace("PW", "[redacted]");
    let planted = text.replace("PW", SECRET);
    let as_text = serving(200, "text/plain", planted.clone()).set("MAX_RESULT_CHARS", 4_000_000);
    assert!(as_text.read().text == expected);
    let as_string = Scenario::new()
        .answering(json!({"log": planted}))
        .set("MAX_RESULT_CHARS", 4_000_000);
    assert!(as_string.read().json()["log"] == expected);
}

#[test]
fn a_row_of_very_many_secrets_is_shortened_with_the_right_count() {
    let row = json!({"id": 1, "name": "a", "secrets": vec!["x"; 100_000], "last": "kept"});
    let row = Scenario::new()
        .answering(row)
        .set("MAX_RESULT_CHARS", 600)
        .read()
        .json();
    let items = row["secrets"].as_array().unwrap();
    let (mark, shown) = items.split_last().unwrap();
    assert!(!shown.is_empty() && shown.iter().all(|item| item == "[redacted]"));
    assert_eq!(*mark, format!("…[{} more items]", 100_000 - shown.len()));
    assert_eq!(row["last"], "kept");
}

#[test]
fn a_whole_text_keeps_every_character() {
    let text = String::from_iter(('\u{1}'..='\u{ff}').chain(['😀'])).repeat(400);
    let gateway = serving(200, "text/plain", text.clone()).set("MAX_RESULT_CHARS", 200_000);
    assert!(gateway.read().text == text);
}

#[test]
fn a_file_in_base64_is_masked_and_stays_base64() {
    let file = "DEBUG=1\nDB_PASSWORD=PW\nPORT=8000\n";
    let mut planted = STANDARD.encode(file.replace("PW", SECRET));
    planted.insert(32, '\n');
    let harmless = STANDARD.encode("# Shop\n\nSells things.\n");
    let body = json!([{"content": planted}, {"content": harmless}]);
    let masked = STANDARD.encode(file.replace("PW", "[redacted]"));
    let expected = json!([{"content": masked}, {"content": harmless}]);
    assert_eq!(Scenario::new().answering(body).read().json(), expected);
}

#[test]
fn a_key_in_a_query_is_hidden_if_it_looks_like_a_password() {
    let shown = |url: &str| serving(200, "text/plain", url.into()).read().text;
    assert_eq!(
        shown("https://a.example/?key=hunter2&n=1"),
        "https://a.example/?key=[redacted]&n=1"
    );
    for key in ["PROJ-12", "name", "2026/q1.pdf"] {
        let url = format!("https://a.example/?key={key}");
        assert_eq!(shown(&url), url);
    }
}

#[test]
fn a_parameter_with_no_default_is_whole() {
    masks_anywhere("def login(user, password=None):");
}

#[test]
fn a_project_that_is_named_for_secrets_keeps_its_issues_keys() {
    let rows = r#"[{"key":"OPS-7"}]"#;
    let shown = |path| {
        serving(200, "application/json", rows.into())
            .call(json!({"path": path}))
            .text
    };
    assert_eq!(shown("repos/acme/secrets/issues"), rows);
    assert_eq!(shown("repos/acme/secrets"), r#"[{"key":"[redacted]"}]"#);
}

#[test]
fn a_number_that_its_record_marks_is_hidden() {
    let rows = r#"[{"value":918273,"masked":true},{"value":5,"masked":false}]"#;
    assert_eq!(
        serving(200, "application/json", rows.into()).read().text,
        rows.replace("918273", r#""[redacted]""#)
    );
}

/// The same as [`masks_as`] for another secret, in a result.
#[track_caller]
fn masks_this(secret: &str, media_type: &'static str, body: &str) {
    let shown = serving(200, media_type, body.replace("PW", secret)).read();
    assert_eq!(shown.text, body.replace("PW", "[redacted]"));
}

#[test]
fn a_pin_or_a_passphrase_is_hidden_under_plural_and_doubtful_names() {
    for name in [
        "secrets",
        "api_keys",
        "token_github",
        "password_for_admin",
        "DB_PASSWORD_USER_SERVICE",
    ] {
        for secret in ["1234", "my dog is cute"] {
            masks_this(
                secret,
                "application/json",
                &format!(r#"{{"id":1,"{name}":"PW"}}"#),
            );
            masks_this(secret, "text/plain", &format!("{name}=PW\n"));
            masks_this(secret, "text/csv", &format!("id,{name}\n1,PW\n"));
        }
    }
    masks_this(
        "my dog is cute",
        "text/plain",
        "API key: PW\nINFO got password: PW\n",
    );
    masks(
        r#"{"id":1,"token_timeout":"3600","token_window_max":"4096","api_keys":"10","tokens":"1532"}"#,
    );
}

#[test]
fn a_column_called_pass_is_hidden_unless_it_has_results() {
    masks_as("text/csv", "Report,Users\nsite,pass\nshop,PW\n");
    masks_as("text/plain", "Users\nsite,pass\nshop,PW\n");
    masks_this("hunter2", "text/plain", "Users\nwho,pass\nana,PW\n");
    masks_as("text/csv", "suite,pass,fail\nauth,118,2\n");
    for table in [
        "<td>pass</td><td>letmein</td>",
        "<tr><th>user</th><th>pass</th></tr><tr><td>ana</td><td>letmein</td></tr>",
    ] {
        serving(200, "application/xml", table.into())
            .read()
            .fails_with("hidden field `pass`");
    }
    masks_as("application/xml", "<tr><td>login</td><td>pass</td></tr>");
}

#[test]
fn a_weak_code_or_signature_in_a_query_is_hidden_even_in_a_next_link() {
    masks_this(
        "hunter2",
        "text/plain",
        "https://a.example/cb?code=PW&state=1 and ?code=SUMMER2026",
    );
    let body = r#"{"results":[{"id":1}],"next":"http://api.test/base/rows/?page=2&sig=letmein"}"#;
    let gateway =
        Scenario::new().api(
            move |url| match url.to_string().contains("page=2&sig=letmein") {
                true => reply(200, &[], r#"{"results":[{"id":2}],"next":null}"#),
                false => reply(200, &[], body),
            },
        );
    let pages = gateway.walk(json!({"path": "rows/"}));
    assert_eq!(pages[0].text, body.replace(SECRET, "[redacted]"));
    assert_eq!(pages[1].json()["results"][0]["id"], 2);
}

#[test]
fn markup_is_withheld_wherever_a_label_has_a_value_in_its_record() {
    for body in [
        "<s><value>PW</value><description>a</description><name>password</name></s>",
        r#"<f value="PW" name="password"/>"#,
        r#"<f name="password" type="text">PW</f>"#,
        "<private.key>PW</private.key>",
        "<passwords><item>PW</item></passwords>",
        "- content: PW\n  name: DB_PASSWORD\n",
        "- name: DB_PASSWORD\n  description: Of the shop\n  default: PW\n",
        "Password (prod): PW\n",
        "args:\n- --password\n- PW\n",
    ] {
        let shown = serving(200, "application/xml", body.replace("PW", SECRET)).read();
        assert!(!shown.text.contains(SECRET), "{}", shown.text);
    }
}

#[test]
fn a_row_of_very_many_fields_is_shortened_with_the_right_count() {
    let fields = String::from_iter((0..5000).map(|n| format!(r#""f{n}":1,"#)));
    let body = format!(r#"{{"id":1,"value":"letmein",{fields}"name":"DB_PASSWORD"}}"#);
    let row = Scenario::new()
        .answering(body)
        .set("MAX_RESULT_CHARS", 600)
        .read()
        .json();
    let shown = row.as_object().unwrap().len() - 1;
    assert_eq!(row["…"], format!("[{} more fields]", 5003 - shown));
    assert_eq!(row["value"], "[redacted]");
}

#[test]
fn a_column_of_a_database_clients_table_is_hidden() {
    masks_as(
        "text/plain",
        " id | password\n----+----------\n  1 | PW\n(1 row)\n",
    );
    masks_as(
        "text/plain",
        "+----+--------+\n| id | secret |\n+----+--------+\n|  1 | PW |\n+----+--------+\n",
    );
}

#[test]
fn each_column_of_passwords_in_an_html_table_is_hidden() {
    let page = "<table><thead><tr><th>Host</th><th><p>Password</p></th><th>API key</th></tr></thead>\
                <tr><td>lab-01a</td><td><b>PW</b></td><td>PW</td></tr>\
                <tr><td>lab-02a</td><td> PW </td><td>none</td></tr></table><p>Build-2041b</p>";
    let sent = json!({"body": page.replace("PW", "hunter2")});
    assert_eq!(
        Scenario::new().answering(sent).read().json()["body"],
        page.replace("PW", "[redacted]")
    );
}

#[test]
fn a_pin_code_is_hidden_unless_it_could_be_a_postal_code() {
    let sent = json!([{"pin_code": "4821"}, {"pincode": 4821}, {"pinCode": "560001"}]);
    assert_eq!(
        Scenario::new().answering(sent).read().json(),
        json!([{"pin_code": "[redacted]"}, {"pincode": "[redacted]"}, {"pinCode": "560001"}])
    );
}

#[test]
fn verdicts_errors_and_everyday_papers_stay() {
    for text in [
        "--- PASS: TestParseV2 (0.01s)",
        "PASS: test_login_v2",
        "Work authorization: H-1B",
        "Boarding pass: LH1234",
        "error: failed to get token: context deadline exceeded",
    ] {
        masks_anywhere(text);
    }
}

#[test]
fn a_password_that_only_starts_as_a_path_or_a_variable_does_is_hidden() {
    let sent = json!([{"password": "/Xk9/a2Lp"}, {"password": "$SUMMER"}]);
    assert_eq!(
        Scenario::new().answering(sent).read().json(),
        json!([{"password": "[redacted]"}, {"password": "[redacted]"}])
    );
}

#[test]
fn a_table_that_starts_a_plain_text_goes_on_past_odd_lines() {
    masks_as("text/plain", "user,password,role\nbob,PW\n");
    masks_as("text/plain", "user,password\n\nbob,PW\n# old\n\nann,PW\n");
    masks_as("text/plain", "u,token\r\r\nbob,PW\r\r\n");
    masks_as("text/csv", "T-1,Top Secret\nT-2,Printer\n");
    masks_as("text/csv", "T-1,Reset password\nT-2,Printer\n");
}

#[test]
fn a_password_with_punctuation_is_not_taken_for_code() {
    for password in [
        "Summer(2024)",
        "Winter[24]",
        "D,A3H.6lE7aC",
        "11<;T=HnCM",
        "%(MI897bg",
    ] {
        let sent = json!({"a": format!("DB_PASSWORD={password}")});
        let shown = Scenario::new().answering(sent).read().json();
        assert_eq!(shown["a"], "DB_PASSWORD=[redacted]");
    }
}

#[test]
fn a_setting_is_known_within_a_log_or_a_dockerfile() {
    masks_anywhere("10:00:00 INFO tacacs-server key PW");
    masks_anywhere("Invalid password: PW");
    masks_anywhere("10:00:00 LOG CREATE USER a WITH PASSWORD 'PW';");
    masks_anywhere("Sign in with password: PW");
    let shown = serving(200, "text/plain", "ENV API_TOKEN hunter2".into()).read();
    assert_eq!(shown.text, "ENV API_TOKEN [redacted]");
}

#[test]
fn a_label_may_be_a_record_a_path_or_a_flag_of_one() {
    masks(r#"[{"field":{"id":7,"name":"Password"},"value":"PW"},{"value":"PW","secret":1}]"#);
    masks(r#"{"detail":[{"loc":["body","password"],"msg":"Too short","input":"PW"}]}"#);
}

#[test]
fn a_price_or_the_count_of_an_event_stays() {
    masks(
        r#"[{"name":"Chocolate chip cookie","value":"3.50"},{"name":"Failed password","value":412}]"#,
    );
    masks(r#"[{"name":"forgot_password","value":412},{"name":"forgot_password","data":[1,2]}]"#);
}

#[test]
fn a_password_may_start_as_a_port_or_a_call_does() {
    let sent = json!({"a": "redis://:12/ssW0rd9@cache", "b": "password: abc[W0rd9]"});
    assert_eq!(
        Scenario::new().answering(sent).read().json(),
        json!({"a": "redis://:[redacted]@cache", "b": "password: [redacted]"})
    );
}
