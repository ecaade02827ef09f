//! The verbs by which an operation says that it reads or acts.

use porthole_conventions::matching::is_among;

use crate::plain_text::{ends_with, without_s};

/// The verbs of reading, and the words that open a question.
pub const READS: &str = "calculate can check checks count describe describes display fetch fetches \
    find finds get gets has info inspect is list lists look lookup preview query read reads \
    retrieve retrieves return returns search searches show shows view whether";
/// Verbs that work something out or hand it over, and change nothing.
pub const COMPUTES: &str = "access aggregate analyse analyze are audit autocomplete blame browse \
    calc classify compare compute convert decode detail detect determine diff discover do download \
    dump encode enumerate estimate evaluate examine exist explain explore export extract filter \
    forecast format geocode give grab identify introspect lint load locate match measure obtain \
    output parse peek poll predict present price print provide quote rank recommend render report \
    request review sample score see select serve simulate stat suggest sum summarise summarize \
    total trace track translate validate";
/// As the last segment of a path, each of these is a deed, whatever the summary says.
pub const DEEDS: &str = "abort accept ack acknowledge activate approve attach authenticate \
    authorize callback cancel clear confirm consume create deactivate decline decrement del delete \
    demote dequeue deregister destroy detach disable disconnect dismiss enable enqueue erase evict \
    exec execute finalize flush halt impersonate invalidate invoke kill login logoff logon logout \
    optout portforward poweroff poweron promote proxy purge reboot recalculate recompute redeliver \
    redeploy regenerate reindex reject reload remove renew reopen reprocess requeue rerun rescan \
    resend reset restart resync retrigger revoke rotate send shell shutdown signin signoff signout \
    signup start stop suspend terminate trigger truncate unarchive unassign unban unblock undelete \
    undeploy unfollow uninstall unlink unlock unmount unmute unpause unpin unpublish unregister \
    unshare unstar unsubscribe unwatch wipe";
/// These are often nouns too, or name a harmless read, so they count only where nothing says "get".
pub const MAYBE_DEEDS: &str = "acquire add apply archive assign checkout cleanup close compact \
    connect deploy drain drop edit end escalate expire extend failover import increment insert \
    install launch lock mark merge migrate move mute notify optimize pause pay provision prune \
    publish rebuild reconcile redeem refresh register rename replay restore resume retry rollback \
    run save set snooze submit subscribe switch sync toggle undo update upgrade upload vacuum \
    verify wake warm warmup withdraw";
/// These count only as the order of a summary: "Open a dialog", but not `/issues/open`.
pub const ORDERS: &str = "ban block build change charge clone complete copy empty exchange force \
    forward generate indicate invite issue join kick leave like make modify open place pop post \
    push put refund share signal skip transfer turn upvote vote";
/// The buttons of a player or a device. They count only alone: `/play`, but not `/play-by-play`.
pub const CONTROLS: &str = "arm dial dim disarm eject fastforward hangup hibernate play playpause \
    rewind seek shuffle switchoff switchon turnoff turnon volumedown volumeup";
/// What is kept about a deed, as against the deed.
pub const TOPICS: &str = "config configuration count date dates details events history info log \
    logs metrics options policy preview progress reasons result results schedule settings state \
    stats status summary time url";

/// Whether the word may name a deed in a path or an id.
pub fn is_deed(word: &str) -> bool {
    is_among(DEEDS, word) || is_among(MAYBE_DEEDS, word)
}

/// Whether the word gives an order where it is known to be a verb.
pub fn is_order(word: &str) -> bool {
    is_deed(word) || is_among(ORDERS, word) || is_among(CONTROLS, word)
}

/// Whether a name or a summary changes what is kept, as `clear-history` does. In `login-history`
/// and `delete-preview` the verb only says what the thing is about.
pub fn is_change(text: &[String]) -> bool {
    const REMOVALS: &str = "clear delete destroy erase flush purge remove reset revoke wipe";
    const ABOUT_DEEDS: &str = "count date dates get index info jobs list policy preview progress \
        read reasons requests retrieve show status time url";
    const STEPS: &str = "activate approve cancel create deactivate disable enable reject send";
    const EDITS: &str = "edit reload rotate save set update";
    const EDITED: &str = "config configuration details logs options settings state time";
    let [verb, .., _] = text else {
        return false;
    };
    let is_step = is_among(STEPS, without_s(verb)) && !ends_with(text, TOPICS);
    (is_step || is_among(REMOVALS, without_s(verb))) && !ends_with(text, ABOUT_DEEDS)
        || is_among(EDITS, verb) && ends_with(text, EDITED)
}
