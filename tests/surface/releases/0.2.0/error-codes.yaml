token_missing: {}
token_malformed: {}
token_foreign: {}
token_forged: {}
token_expired: {}
connection_unknown: {}
not_connected: {}
key_invalid: {}
connection_suspended: {}
connection_revoked: {}
workload_token_invalid: {}
workload_token_expired: {}
identity_unknown: {}
user_token_invalid: {}
user_token_expired: {}
proof_required: {}
proof_invalid: {}
proof_replayed: {}
direction_not_granted: {}
authority_denied: {}
obligation_unsupported:
  status: "422"
claim_invalid: {}
policy_denied: {}
policy_error: {}
guardrail_denied: {}
guardrail_error: {}
outside_time_window: {}
rate_limited: {}
spend_cap_exceeded: {}
amount_invalid: {}
approvals_full: {}
input_unrepresentable: {}
input_too_large: {}
no_runtime: {}
runtime_unreachable: {}
runtime_unauthorized: {}
not_delivered: {}
peer_unreachable: {}
peer_card_invalid: {}
transport_unavailable: {}
outcome_unknown: {}
runtime_timeout: {}
runtime_error: {}
runtime_invalid: {}
reply_too_large: {}
task_too_large: {}
queue_timeout: {}
approval_refused: {}
approval_expired: {}
approval_withdrawn: {}
peer_refused: {}
canceled_by_caller: {}
input_timeout: {}
erased: {}
PARSE_ERROR:
  status: -32700 400
INVALID_REQUEST:
  status: -32600 400
METHOD_NOT_FOUND:
  status: -32601 404
INVALID_PARAMS:
  status: -32602 400
INTERNAL_ERROR:
  status: -32603 500
UNAVAILABLE:
  status: -32603 503
UNAUTHENTICATED:
  status: -32000 401
PERMISSION_DENIED:
  status: -32000 403
AGENT_NOT_FOUND:
  status: -32000 404
TASK_NOT_FOUND:
  status: -32001 404
TASK_NOT_CANCELABLE:
  status: -32002 400
UNSUPPORTED_OPERATION:
  status: -32004 400
CONTENT_TYPE_NOT_SUPPORTED:
  status: -32005 400
EXTENSION_SUPPORT_REQUIRED:
  status: -32008 400
VERSION_NOT_SUPPORTED:
  status: -32009 400
invalid_request:
  status: "400"
invalid_setting:
  status: "400"
unauthenticated:
  status: "401"
not_permitted:
  status: "403"
not_found:
  status: "404"
agent_not_found:
  status: "404"
agreement_not_found:
  status: "404"
api_key_not_found:
  status: "404"
channel_not_found:
  status: "404"
connection_not_found:
  status: "404"
approval_not_found:
  status: "404"
guardrail_not_found:
  status: "404"
identity_not_found:
  status: "404"
issuer_not_found:
  status: "404"
legal_hold_not_found:
  status: "404"
record_not_found:
  status: "404"
task_not_found:
  status: "404"
agent_exists:
  status: "409"
connection_exists:
  status: "409"
connection_state:
  status: "409"
frozen:
  status: "409"
identity_taken:
  status: "409"
legal_hold:
  status: "409"
ledger_forked:
  status: "409"
transition_invalid:
  status: "409"
task_not_cancelable:
  status: "409"
task_not_finished:
  status: "409"
task_not_waiting:
  status: "409"
version_conflict:
  status: "409"
key_taken:
  status: "409"
log_diverged:
  status: "409"
record_archived:
  status: "410"
guardrail_changed:
  status: "409"
agreement_changed:
  status: "409"
issuer_changed:
  status: "409"
approval_settled:
  status: "409"
alias_conflict:
  status: "409"
history_unavailable:
  status: "409"
limit_exceeded:
  status: "413"
card_context_mismatch:
  status: "422"
card_digest_mismatch:
  status: "422"
catalog_invalid:
  status: "422"
critical_extension_unknown:
  status: "422"
delegation_exceeds_scope:
  status: "422"
interface_unrecognised:
  status: "422"
publication_uri_mismatch:
  status: "422"
card_invalid:
  status: "422"
evidence_invalid:
  status: "422"
invitation_invalid:
  status: "422"
did_unresolved:
  status: "422"
signature_invalid:
  status: "422"
signature_required:
  status: "422"
policy_invalid:
  status: "422"
scope_invalid:
  status: "422"
address_refused:
  status: "422"
inbox_full:
  status: "429"
too_many_tests:
  status: "429"
internal:
  status: "500"
cannot_start:
  status: "500"
not_supported:
  status: "501"
upstream_unreachable:
  status: "502"
upstream_invalid:
  status: "502"
unavailable:
  status: "503"
not_yet_enforced:
  status: "503"
upstream_timeout:
  status: "504"
invalid_envelope: {}
wrong_agent: {}
unknown_peer: {}
invalid_signature: {}
expired_envelope: {}
replayed_envelope: {}
unknown_connection: {}
ambiguous_connection: {}
connection_expired: {}
unknown_thread: {}
no_role: {}
sign_in_failed: {}
