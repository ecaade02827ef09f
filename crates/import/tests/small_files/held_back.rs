//! Which GETs are no plain reads.

use crate::*;

fn reason(path: &str, operation: Value) -> String {
    let done = run(
        &spec(json!({path: {"get": operation}, "/other": {"get": {}}})),
        Options::default(),
    );
    assert!(done.report.unusable.is_empty(), "{path}");
    done.report
        .held_back
        .into_iter()
        .map(|it| it.reason)
        .collect()
}

fn says(summary: &str) -> Value {
    json!({"summary": summary})
}

fn id(id: &str) -> Value {
    json!({"operationId": id})
}

fn one(fields: &str) -> Value {
    json!({"responses": replies(object(fields))})
}

fn many(fields: &str) -> Value {
    json!({"responses": replies(json!({"type": "array", "items": object(fields)}))})
}

fn media(name: &str) -> Value {
    json!({"responses": {"200": {"content": {name: {}}}}})
}

#[test]
fn a_get_that_is_no_plain_read_is_held_back() {
    let secrets = [
        ("/apps/{id}/client-secret", json!({})),
        ("/api-keys", many("id name key")),
        ("/secrets/{name}", one("name created type")),
        ("/secrets/{name}/versions/{v}:access", one("name payload")),
        ("/tokens/{id}/value", json!({})),
        ("/cards/{id}/reveal", json!({})),
        ("/clusters/{id}/kubeconfig", json!({})),
        ("/accounts/{id}/keys", many("id name value")),
        ("/me/cli", one("access_token expires_in token_type")),
        ("/db/{id}/root", says("Get the root password of a database")),
        ("/me/pat", id("getPersonalAccessToken")),
        (
            "/actuator/env",
            one("activeProfiles defaultProfiles propertySources"),
        ),
        ("/actuator/env/{name}", json!({})),
        ("/actuator/configprops", json!({})),
        ("/apps/{id}/env-vars", many("id name value")),
        ("/ssh-keys", many("id name private_key")),
        ("/vms/{id}/ssh-key", json!({})),
        ("/me/recovery-codes", json!({})),
        ("/vault/unlocking", one("UnlockKey")),
        ("/me/totp/setup", one("secret qr uri")),
        (
            "/apps/{id}/env",
            says("Returns the variables with decrypted values"),
        ),
    ];
    let deeds = [
        ("/auth/logout", says("Get out")),
        ("/auth/sign-out", json!({})),
        ("/auth.revoke", json!({})),
        ("/logout.php", json!({})),
        ("/session/end", json!({})),
        ("/vms/{id}/restart/", id("vms_restart_retrieve")),
        ("/boxes/{id}/exec", json!({})),
        ("/proxy/{rest}", json!({})),
        ("/sources/{id}/proxy/api/query", json!({})),
        ("/forward/{path}", json!({})),
        (
            "/fetch",
            json!({"summary": "Fetch a page", "parameters": [query("url", json!({"type": "string"}))]}),
        ),
        ("/fetch?url={url}", json!({})),
        (
            "/relay",
            json!({"parameters": [query("targetUri", json!({"type": "string"}))]}),
        ),
        ("/force-stop", json!({})),
        ("/pay-invoices", json!({})),
        ("/next-stop", says("Cancel the next stop")),
        ("/deleteUser", json!({})),
        ("/cache", says("Clears the cache")),
        ("/bye", says("Logs out the user")),
        ("/jobs/{id}/run", json!({})),
        ("/dialog", says("Opens a dialog")),
        ("/items/{id}", id("deleteItem")),
        ("/mail/{id}/send_reminder", json!({})),
        (
            "/mail/test",
            with(
                id("send_test_mail_mail_test_get"),
                "summary",
                json!("Send Test Mail"),
            ),
        ),
        (
            "/logout/",
            with(many("id name"), "operationId", json!("logout_list")),
        ),
        ("/admin/users", id("deleteUsersUsingGET")),
        ("/orders/{id}/refund", says("Refund order")),
        ("/users/{id}/ban", id("banUser")),
        ("/messages/{id}/read", says("Mark as read")),
        ("/session", says("Logs the user out")),
    ];
    let streams = [
        ("/events", media("text/event-stream")),
        ("/events", says("Stream real-time events")),
        ("/logs/stream", json!({})),
        ("/watch/pods", id("watchPods")),
        ("/terminal", json!({"responses": {"101": {}}})),
        ("/chat/ws", json!({})),
        ("/ws/chat", json!({})),
        ("/websocket/rooms/{id}", id("getRoom")),
    ];
    let files = [
        ("/invoice", media("application/pdf")),
        ("/avatar", media("image/*")),
        (
            "/sheet",
            media("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        ),
        (
            "/blob",
            json!({"responses": replies(json!({"type": "string", "format": "binary"}))}),
        ),
        ("/files/{id}/download", json!({})),
        ("/backup.tar.gz", json!({})),
        ("/files/{id}/content", says("Download file")),
    ];
    for (cases, why) in [
        (&secrets[..], "secrets"),
        (&deeds, "acts"),
        (&streams, "streams"),
        (&files, "binary"),
    ] {
        for (path, operation) in cases {
            assert!(
                reason(path, operation.clone()).contains(why),
                "{path}: {}",
                reason(path, operation.clone())
            );
        }
    }
}

fn held(spec: &Value) -> Vec<String> {
    run(spec, Options::default())
        .report
        .held_back
        .into_iter()
        .map(|it| it.path)
        .collect()
}

#[test]
fn a_schema_that_is_only_the_parents_clears_nothing() {
    let order =
        json!({"get": {"responses": replies(json!({"$ref": "#/components/schemas/Order"}))}});
    let ends = ["", "api_key/", "latest/", "pdf/"];
    let paths = ends
        .iter()
        .map(|end| (format!("/orders/{{id}}/{end}"), order.clone()))
        .collect();
    let file = with(
        spec(Value::Object(paths)),
        "components",
        json!({"schemas": {"Order": object("id name total")}}),
    );
    assert_eq!(held(&file), ["/orders/{id}/api_key/", "/orders/{id}/pdf/"]);
}

#[test]
fn a_collection_is_a_noun_though_it_starts_like_a_verb() {
    let paths = [
        "/merge_requests",
        "/merge_requests/{id}",
        "/sync_users",
        "/delete_users/{ids}",
    ];
    let file = spec(Value::Object(
        paths
            .iter()
            .map(|path| (path.to_string(), json!({"get": {}})))
            .collect(),
    ));
    assert_eq!(held(&file), ["/delete_users/{ids}", "/sync_users"]);
}

#[test]
fn a_routers_own_placeholder_is_reported_and_never_sent() {
    let item = json!({"get": {"parameters": [{"name": "id", "in": "path"}]}});
    let done = run(
        &spec(json!({"/a/:id": item, "/b": {"get": {}}})),
        Options::default(),
    );
    assert!(done.report.unusable[0].reason.contains("{id}"));
}

#[test]
fn a_plain_read_is_kept_whatever_it_is_about() {
    let cases = [
        ("/orders/{id}/refund", says("Refund details")),
        ("/stores/by-zip", json!({})),
        ("/countries/iso/{code}", json!({})),
        ("/packages/{id}/usage", says("Download statistics")),
        ("/users", many("id username password")),
        ("/users/{id}", one("id username password")),
        (
            "/users/{id}",
            with(one("id name email"), "operationId", json!("getUserByToken")),
        ),
        ("/policies/password", many("id name length_min")),
        ("/password-policy", json!({})),
        ("/tokens", many("id name expires_at")),
        (
            "/usage/tokens",
            json!({"responses": replies(json!({"properties": {"total_tokens": {"type": "integer"}}}))}),
        ),
        (
            "/users/{id}/keys",
            with(many("id key"), "summary", json!("List public keys")),
        ),
        ("/ssh-keys", json!({})),
        (
            "/ssh-keys/{id}",
            with(one("id title key"), "operationId", json!("getSSHKey")),
        ),
        ("/user/gpg_keys", many("id key")),
        ("/pay-slips", json!({})),
        (
            "/pay-runs",
            with(id("pay_runs"), "summary", json!("Pay Runs")),
        ),
        ("/next-stop", json!({})),
        ("/last-sync", says("When it last ran")),
        ("/ws/2/artists", many("id name")),
        ("/actuator/health", json!({})),
        ("/env/{id}", one("id name region")),
        ("/forward/{id}", one("id from to")),
        (
            "/bookmarks",
            json!({"parameters": [query("url", json!({"type": "string"}))]}),
        ),
        ("/secretaries", json!({})),
        ("/keywords", json!({})),
        ("/login-history", json!({})),
        ("/login_attempts", many("id at")),
        ("/executions/{id}", json!({})),
        ("/executives", json!({})),
        ("/proxy-settings", json!({})),
        (
            "/providers/proxy",
            with(
                many("id name"),
                "operationId",
                json!("providers_proxy_list"),
            ),
        ),
        ("/run/{id}", one("id name state")),
        ("/run/{id}", json!({})),
        ("/exec/{id}/json", one("id running user")),
        ("/issues/open", json!({})),
        ("/sync/status", json!({})),
        ("/stop/{id}", says("Get a bus stop")),
        ("/archive", many("id name")),
        ("/search", says("Run a search")),
        ("/streams", says("Stream settings")),
        ("/watchlist", id("watch_list")),
        ("/downloads", many("id count")),
        ("/report", media("text/csv")),
        ("/feed", media("application/atom+xml")),
    ];
    for (path, operation) in cases {
        assert_eq!(reason(path, operation), "", "{path}");
    }
}

#[test]
fn a_remote_procedure_must_show_that_it_reads() {
    for (path, summary) in [
        ("/workflows.stepCompleted", "Indicate that a step is done."),
        (
            "/apps.permissions.request",
            "Allows an app to ask for scopes",
        ),
        ("/conversations.kick", ""),
        ("/users.setActive", ""),
        ("/stars.add", ""),
        ("/chat.meMessage", ""),
        ("/jobs.clearHistory", ""),
        ("/steps/completed", "Report that a step has ended"),
        ("/alerts/{id}/ack", ""),
        ("/steps/done", "Indicate that a step is done."),
        ("/scopes", "Allows an app to request additional scopes"),
    ] {
        assert!(reason(path, says(summary)).contains("acts"), "{path}");
    }
    let reads = "/users.list /team.billableInfo /users.getPresence /conversations.members /auth.test \
                 /openapi.yaml /robots.txt /api/v1.0";
    for path in reads.split(' ') {
        assert_eq!(reason(path, json!({})), "", "{path}");
    }
    assert_eq!(reason("/users.presence", says("Fetches it")), "");
}

#[test]
fn a_get_that_waits_or_lies_under_a_stream_is_held_back() {
    for (path, operation, why) in [
        ("/runs/{id}/wait", says("Get the result"), "waits"),
        ("/operations/{id}:wait", json!({}), "waits"),
        (
            "/runs/{id}/result",
            says("Blocks until the run ends"),
            "waits",
        ),
        ("/api/v1/stream/applicationsets", json!({}), "streams"),
        ("/stream/apps/{name}/tree", many("id name"), "streams"),
        ("/apps/{id}/stream/events", json!({}), "streams"),
    ] {
        assert!(reason(path, operation).contains(why), "{path}");
    }
    for (path, operation) in [
        ("/wait-times", json!({})),
        ("/waitlist", json!({})),
        ("/stream/{id}", one("id name owner")),
        ("/accounts/{id}/stream/videos", says("List videos")),
    ] {
        assert_eq!(reason(path, operation), "", "{path}");
    }
}

#[test]
fn an_argument_that_names_a_record_is_no_credential() {
    for path in [
        "/issuing/authorizations/{authorization}",
        "/projects/{projectKey}",
        "/services/{serviceKey}/incidents",
        "/applications/{app_key}",
        "/apps/{applicationKey}",
        "/shipping_rates/{shipping_rate_token}",
    ] {
        let operation = with(
            one("id name total"),
            "operationId",
            json!(format!("get {path}")),
        );
        assert_eq!(reason(path, operation), "", "{path}");
    }
    for path in [
        "/webhooks/{webhook_token}",
        "/invitations/{invitation_token}",
        "/licenses/{licenseKey}",
        "/weather/{appKey}/today",
    ] {
        assert!(
            reason(path, one("id name total")).contains("credential"),
            "{path}"
        );
    }
}

#[test]
fn faults_public_keys_and_text_files_are_taken() {
    let bytes = media("application/octet-stream");
    for (path, operation) in [
        (
            "/plugins/importErrors",
            with(id("import_errors"), "summary", json!("Import Errors")),
        ),
        ("/repos/{repo}/keys", many("id key fingerprint")),
        ("/projects/{id}/deploy_keys", many("id key can_push")),
        (
            "/account/keys/{id}",
            with(one("ssh_key"), "summary", json!("Retrieve an SSH key")),
        ),
        ("/ssh", id("GetAllSshKeys")),
        ("/signing-key.gpg", id("getSigningKey")),
        ("/repos/{repo}/raw/{filepath}", bytes.clone()),
        ("/repos/{repo}/media/{filepath}", bytes.clone()),
        ("/jobs/{id}/trace", bytes),
        ("/jobs/{id}/log/download", says("Download the log")),
        (
            "/repos/{repo}/keys",
            with(
                many("id key read_only"),
                "summary",
                json!("List deploy keys"),
            ),
        ),
        ("/jobs/{id}/logs", id("downloadJobLogs")),
    ] {
        assert_eq!(reason(path, operation), "", "{path}");
    }
    for (path, operation) in [
        ("/clear-errors", json!({})),
        ("/deploy_keys", many("id key name")),
        (
            "/ssh",
            with(
                many("id private_key"),
                "operationId",
                json!("GetAllSshKeys"),
            ),
        ),
        ("/api-keys", many("id key fingerprint")),
        ("/runs/{id}/logs", media("application/zip")),
        ("/repos/{repo}/archive/{archive}", json!({})),
    ] {
        assert_ne!(reason(path, operation), "", "{path}");
    }
}

#[test]
fn a_deed_is_found_before_a_scripts_ending_and_in_the_middle_of_a_path() {
    let deeds = "/logout.jsp /logout.html /reboot.asp /delete.pl /shutdown.cfm /cache/clear/all \
                 /delete/user/{id} /reboot/now";
    for path in deeds.split(' ') {
        assert!(reason(path, json!({})).contains("acts"), "{path}");
    }
    for (path, operation) in [
        ("/orders.jsp", json!({})),
        ("/reboot/status", json!({})),
        ("/purge/jobs", many("id state")),
        ("/purge/jobs/{id}", one("id state at")),
        ("/restart/window", says("Get the hours of restarts")),
    ] {
        assert_eq!(reason(path, operation), "", "{path}");
    }
}

#[test]
fn a_parameter_that_gives_an_order_holds_back_all_but_what_it_could_filter() {
    let takes = |operation, place, values: &[&str]| {
        let action = json!({"name": "action", "in": place, "schema": {"enum": values}});
        with(operation, "parameters", json!([action]))
    };
    let in_query = |operation| takes(operation, "query", &["status", "DeleteUser"]);
    for (path, operation) in [
        ("/api.php?action=logout", json!({})),
        ("/index.php?page=1&cmd=reboot", json!({})),
        ("/vms/{id}/{action}", takes(json!({}), "path", &["stop"])),
        ("/admin", in_query(json!({}))),
    ] {
        assert!(reason(path, operation).contains("acts"), "{path}");
    }
    for (path, operation) in [
        ("/api.php?action=query", json!({})),
        ("/changes", in_query(many("id action"))),
        ("/changes/count", in_query(json!({}))),
        ("/allowed", in_query(says("Check a permission"))),
    ] {
        assert_eq!(reason(path, operation), "", "{path}");
    }
}

/// Each line is `path|id|summary|reply`, where the reply is `one`, `many` or not described.
fn reasons(table: &str) -> impl Iterator<Item = (&str, String)> {
    table.trim().lines().map(str::trim).map(|line| {
        let [path, id, summary, reply] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let mut operation = match reply {
            "one" => one("id name state"),
            "many" => many("id name state"),
            _ => json!({}),
        };
        operation["operationId"] = id.into();
        operation["summary"] = summary.into();
        (line, reason(path, operation))
    })
}

fn assert_held_back(table: &str, why: &str) {
    for (line, reason) in reasons(table) {
        assert!(reason.contains(why), "{line}: {reason}");
    }
}

#[test]
fn a_verb_that_no_list_has_is_known_by_its_place() {
    let table = "
        /nodes/{id}/cordon||Cordon the node|one
        /accounts/{id}/freeze||Freezes the account|one
        /vms/{id}/hibernate|hibernateVm||one
        /alerts/{id}/resolve||Resolve an alert|one
        /mail/shred-trash||Shred the trash|
        /reports/{id}/email||Email the report to its readers|one
        /heartbeat/{id}|recordHeartbeat|Record a heartbeat|
        /rooms/{id}/leave|||";
    assert_held_back(table, "acts");
}

#[test]
fn a_change_to_a_history_or_a_report_is_a_change() {
    let table = "
        /clear-history|||
        /maintenance|resetStats||one
        /reload-config|||one
        /deleteReport||Delete a report|one
        /send-report|sendReport|Send report|one
        /users/{id}||Delete user|one
        /cookies/set||Sets cookies as given by the query string|
        /queue/next||Removes and returns the next message|one";
    assert_held_back(table, "acts");
}

#[test]
fn a_read_that_owns_up_to_a_side_effect_is_held_back() {
    let table = "
        /messages/{id}||Get a message and mark it as read|one
        /mailbox||Fetch new mail and delete it from the server|many
        /status||Get status. Calling this resets the counters.|one";
    assert_held_back(table, "changes something");
}

#[test]
fn nouns_questions_and_calculations_are_no_orders() {
    let table = "
        /runs/{id}/steps|runSteps|Run steps|many
        /stops/{id}/departures|stopDepartures||many
        /import-jobs/{id}|import_job|Import Job|one
        /restore-points|restorePoints|Restore points|many
        /items/{id}/can-delete|canDelete|Whether it can be deleted|one
        /users/{id}/profile|profileUser|Profile of a user|one
        /dns/resolve||Resolve a name|one
        /flags/{id}/evaluate||Evaluates a flag|one
        /about||About the server|
        /reports/run|runReport|Run a report|one
        /purge-status|||one
        /users/{id}||Retrieve, update and delete a user|one
        /inbox||List messages. This does not mark them as read.|many";
    assert_taken(table);
}

fn assert_taken(table: &str) {
    for (line, reason) in reasons(table) {
        assert_eq!(reason, "", "{line}");
    }
}

#[test]
fn a_button_of_a_player_or_a_device_is_a_deed() {
    let buttons = "
        /player/play|||
        /player/play||Play|one
        /player/seek/{position}|||
        /players/{id}/next|||
        /alarm/disarm|||one
        /lights/{id}/turn-on|||
        /speaker||Play a sound|";
    assert_held_back(buttons, "acts");
    assert_taken(
        "/games/{id}/play-by-play|||
        /stores/google-play|||
        /play/{id}|||one
        /player/shuffle||Get the shuffle state|
        /players/{id}/next||Next match|one
        /launches/next|||",
    );
}

#[test]
fn to_track_an_event_is_a_deed_and_to_track_a_parcel_is_not() {
    let records = "
        /t||Track an event|
        /t||Tracks a page view of a visitor|one
        /pixel|trackClick||
        /track-event|||
        /client||Log a message|
        /problems||Report an error|one";
    assert_held_back(records, "acts");
    assert_taken(
        "/track/{number}||Track a parcel|one
        /track||Track a parcel by its last event|one
        /jobs/{id}||Track an event's status|one
        /log-events/{id}|logEvent|Log event|one
        /log-events||Log events|
        /track-event||Get a track event|",
    );
}

#[test]
fn a_mode_that_takes_what_it_reads_is_held_back_unless_it_is_a_filter() {
    let takes = |name, schema| {
        let list = with(many("id body sync_mode"), "summary", json!("Get messages"));
        with(list, "parameters", json!([query(name, schema)]))
    };
    let one_of = |name, value| takes(name, json!({"enum": ["peek", value]}));
    for (path, operation) in [
        ("/queue?mode=consume", json!({})),
        ("/api?mode=shutdown", json!({})),
        ("/queue", one_of("mode", "consume")),
        ("/queue", one_of("receiveMode", "ReceiveAndDelete")),
        ("/queue", one_of("ackmode", "ack_requeue_false")),
        ("/queue", takes("mode", json!({"default": "pop"}))),
    ] {
        assert_ne!(reason(path, operation.clone()), "", "{path} {operation}");
    }
    for (name, value) in [
        ("mode", "full"),
        ("ack_mode", "no_ack"),
        ("syncMode", "delete"),
    ] {
        assert_eq!(reason("/queue", one_of(name, value)), "", "{name}");
    }
}

#[test]
fn the_bounds_of_a_deed_are_read_and_a_change_to_them_is_not() {
    assert_taken(
        "/upload-limits|||
        /upload-limits|uploadLimits|Upload limits|one
        /me/upload_quota||How much may still be sent|one
        /import-formats|||",
    );
    let changes = "
        /set-limits|||
        /reset-upload-limits|||
        /upload-limits||Reset the limits|
        /upload-file|||";
    assert_held_back(changes, "acts");
}
