//! Path arguments that hold slashes, and the other operations that an argument could spell.

use super::*;

/// The `slashes` that an import gives the one argument of `/t/{hole}`.
fn slashes(hole: &str, more: Value) -> Value {
    let mut parameter = json!({"name": hole, "in": "path", "schema": {"type": "string"}});
    for (key, value) in more.as_object().unwrap() {
        parameter[key] = value.clone();
    }
    let file = get(
        &format!("/t/{{{hole}}}"),
        json!({"parameters": [parameter]}),
    );
    let args = catalog(&file)["tool"][0]["args"].take();
    let only = args.as_object().unwrap().values().next().unwrap();
    only["slashes"].clone()
}

fn described(text: &str) -> Value {
    json!({"description": text})
}

#[test]
fn a_name_or_a_routers_syntax_gives_an_argument_slashes() {
    let holes = "filepath file_path branch branchName ref tag_name url resourceUri +name name* \
                 name:path name:.+ name=shelves/*";
    for hole in holes.split(' ') {
        assert_eq!(slashes(hole, json!({})), true, "{hole}");
    }
    assert_eq!(slashes("repo", json!({})), "url");
    let branch = catalog(&get("/branches/{name}/commits", json!({})));
    assert_eq!(branch["tool"][0]["args"]["name"]["slashes"], true);
    let office = catalog(&get("/branches/{id}", json!({})));
    assert_eq!(office["tool"][0]["args"]["id"], "string");
    let owned = catalog(&get("/t/{owner}/{repo}", json!({})));
    assert_eq!(owned["tool"][0]["args"]["repo"], "string");
}

#[test]
fn a_description_an_example_or_a_mark_gives_an_argument_slashes() {
    for (hole, more) in [
        ("repo", described("Repo URL for query")),
        ("id", described("The ID or URL-encoded path of the project")),
        ("sha", described("a git ref or commit sha")),
        ("key", described("Its key, such as photos/cat.jpg.")),
        ("name", described("Image name (e.g. `library/nginx`)")),
        ("slug", described("The page. May contain slashes.")),
        ("key", described("The key. It can include '/'.")),
        ("file", described("The file, relative to the root")),
        ("key", json!({"example": "photos/cat.jpg"})),
        ("key", json!({"x-multi-segment": true})),
        ("name", json!({"schema": {"pattern": "^shelves/[^/]+$"}})),
    ] {
        assert_eq!(slashes(hole, more.clone()), true, "{more}");
    }
}

#[test]
fn any_other_argument_gets_none() {
    for (hole, more) in [
        ("id", json!({})),
        ("branch_id", described("The branch")),
        ("branch", json!({"schema": {"type": "integer"}})),
        (
            "ref",
            json!({"schema": {"type": "string", "format": "uuid"}}),
        ),
        ("org", described("The URL-friendly name, as in the URL")),
        ("user", described("Path parameter for the user")),
        ("file", described("The file. Copy its URL to find it.")),
        ("name", json!({"schema": {"pattern": "^[^/]+$"}})),
        ("name", described("The name. It can't contain slashes.")),
        ("name", described("The name. Any sign is allowed but '/'.")),
        ("user", described("The user, e.g. /users/ana")),
    ] {
        assert_eq!(slashes(hole, more.clone()), Value::Null, "{hole}: {more}");
    }
}

#[test]
fn every_operation_that_an_argument_could_spell_is_written_down() {
    let gets = "/user/{name} /user/logout /user/admins /user/me /user/{name}/pets /job/{id} \
                /job/{id}:cancel /b/{branch} /b/{branch}/protection /b";
    let mut paths = Value::from_iter(gets.split(' ').map(|path| (path, json!({"get": {}}))));
    paths["/b/{branch}/rename"] = json!({"post": {}});
    let options = Options {
        exclude: vec!["/user/admins".into()],
        ..Options::default()
    };
    let catalog: Value = toml::from_str(&run(&spec(paths), options).catalog).unwrap();
    let tools = catalog["tool"].as_array().unwrap().iter();
    let near = tools.map(|tool| (tool["path"].as_str().unwrap(), tool["other_paths"].clone()));
    assert_eq!(
        Value::from_iter(near),
        json!({
            "/b": null,
            "/b/{branch}": ["/b/{branch*}/protection", "/b/{branch*}/rename"],
            "/b/{branch}/protection": null,
            "/job/{id}": ["/job/{id}:cancel"],
            "/user/me": null,
            "/user/{name}": ["/user/admins", "/user/logout", "/user/me"],
            "/user/{name}/pets": null,
        })
    );
}
