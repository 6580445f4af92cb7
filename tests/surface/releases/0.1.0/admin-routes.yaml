POST /v1/agents:
  operation: addAgent
  roles: admin owner
  takes: name:string upstream?:string webhook?:string worker?:boolean credential?:string|null credentialHeader?:string|null idempotent?:boolean enforcesActions?:boolean obligations?:string[] owner?:string ownerKey?:string agentKey?:string
  gives: name:string did:string owner:object baseUrl:string runtime:object|null upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives owner: name:string did:string
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean
any failure:
  gives: error:object
  gives error: code:string message:string
GET /v1/agents:
  operation: listAgents
  roles: admin auditor owner
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string did:string owner:object baseUrl:string runtime:object|null upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives items[].owner: name:string did:string
  gives items[].runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean
GET /v1/agents/{agent}:
  operation: showAgent
  roles: admin auditor owner
  takes: ""
  gives: name:string did:string owner:object baseUrl:string runtime:object|null upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives owner: name:string did:string
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean
POST /v1/agents/{agent}/refresh:
  operation: refreshAgent
  roles: admin owner
  takes: upstream?:string webhook?:string worker?:boolean credential?:string|null credentialHeader?:string|null idempotent?:boolean enforcesActions?:boolean obligations?:string[]
  gives: name:string did:string owner:object baseUrl:string runtime:object|null upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives owner: name:string did:string
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean
POST /v1/api-keys:
  operation: createApiKey
  roles: admin
  takes: role:'admin'|'auditor'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant?:string agent?:string owner?:string
  gives: role:'admin'|'auditor'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string status:'active'|'revoked' createdAt:string key:string
GET /v1/api-keys:
  operation: listApiKeys
  roles: admin auditor
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: role:'admin'|'auditor'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string status:'active'|'revoked' createdAt:string
POST /v1/api-keys/{id}/revoke:
  operation: revokeApiKey
  roles: admin
  takes: ""
  gives: role:'admin'|'auditor'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string status:'active'|'revoked' createdAt:string
GET /v1/audit/records:
  operation: listRecords
  roles: admin auditor owner
  takes: limit?:integer cursor?:string connection?:string task?:string kind?:'decision'|'count'|'outcome'|'erasure'|'admin'|'registry' decision?:'allow'|'deny' reason?:string from?:string until?:string agent?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string index:integer kind:'decision'|'count'|'outcome'|'erasure'|'admin'|'registry' type:string time:string actor:string|null connectionId:string|null decision?:'allow'|'deny' reason?:string data:object format:integer schemaVersion:integer source:object contentDigest:string|null chain:string seq:integer prev:string|null hash:string
  gives items[].source: log:string position:integer
GET /v1/audit/records/{id}/receipt:
  operation: proveRecord
  roles: admin auditor owner
  takes: ""
  gives: record:string index:integer proof:string[] checkpoint:string
GET /v1/audit/decisions/{id}:
  operation: explainDecision
  roles: admin auditor owner
  takes: ""
  gives: decision:'allow'|'deny' reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'connection_suspended'|'connection_revoked'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' authority?:object actorChain?:object obligation?:string obligations?:object[] spent?:object held?:boolean errors:string[] id:string caller:string|null callee:string connectionId:string|null taskId:string|null rules:object[] inputs:object|null
  gives authority: agentId:string outcome:string codes:string[] error:string
  gives actorChain: lineage_well_formed:boolean evidence_resolution:'not-supplied'|'unresolvable'|'invalid'|'resolvable' authority_decision:'permit'|'deny'|'indeterminate'|'revoked'|'expired'|'not-evaluated' effect_admission:'permit'|'deny' context_binding:'present'|'missing'|'not-applicable' received_chain_digest:string
  gives obligations[]: type:string by:'gateway'|'runtime'
  gives spent: "*?:number"
  gives rules[]: id:string text:string
  gives inputs: format:number time:string callee:object token:object call?:object guardrails?:object[] proof?:object outbound?:boolean asserted?:object runtime?:object usage?:object consent?:object
  gives inputs.callee: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string snapshot:string
  gives inputs.callee.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.callee.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.callee.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.callee.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.callee.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.callee.authority.grants[][].subject: principal:string agent:string
  gives inputs.callee.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.token: check:'missing'|'malformed'|'foreign'|'unknown'|'forged'|'genuine' status?:'proposed'|'active'|'suspended'|'revoked' termsDigest?:string caller?:object
  gives inputs.token.caller: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string snapshot:string|null
  gives inputs.token.caller.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.token.caller.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.token.caller.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.token.caller.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.token.caller.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.token.caller.authority.grants[][].subject: principal:string agent:string
  gives inputs.token.caller.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.call: digest:string kept:'whole'|'mentioned'|'none' content?:any claim?:any cents?:integer|null message?:any
  gives inputs.guardrails[]: name:string version:integer digest:string
  gives inputs.proof: method:'dpop'|'envelope'|'agent_key' check:'valid'|'missing'|'replayed'|'malformed'|'bad_signature'|'other_request'|'other_key'|'stale' key?:string
  gives inputs.asserted: request?:object actors?:object
  gives inputs.asserted.request: action:string resource:string purpose?:string jurisdiction?:string amount?:object
  gives inputs.asserted.request.amount: value:number currency?:string
  gives inputs.asserted.actors: chain:object|null digest:string evidence:array
  gives inputs.asserted.actors.chain: origin:object actors:object[]
  gives inputs.asserted.actors.chain.origin: iss?:string sub:string
  gives inputs.asserted.actors.chain.actors[]: iss?:string sub:string scopes?:string[] proof_ref?:string
  gives inputs.asserted.actors.evidence[]: digest:string chain:object[] holder:object
  gives inputs.asserted.actors.evidence[].chain[]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.asserted.actors.evidence[].chain[].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.asserted.actors.evidence[].chain[].required_approvals[]: condition:string approval:string
  gives inputs.asserted.actors.evidence[].chain[].subject: principal:string agent:string
  gives inputs.asserted.actors.evidence[].chain[].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.asserted.actors.evidence[].holder: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string
  gives inputs.asserted.actors.evidence[].holder.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.asserted.actors.evidence[].holder.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.asserted.actors.evidence[].holder.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.asserted.actors.evidence[].holder.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.asserted.actors.evidence[].holder.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.asserted.actors.evidence[].holder.authority.grants[][].subject: principal:string agent:string
  gives inputs.asserted.actors.evidence[].holder.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.runtime: enforcesActions:boolean obligations:string[]
  gives inputs.usage: "*?:number"
  gives inputs.consent: approvedAt:string|null pending:integer
GET /v1/audit/summary:
  operation: summarise
  roles: admin auditor owner
  takes: from?:string until?:string stepMinutes?:integer
  gives: from:string until:string stepMinutes:integer partial:boolean total:object steps:object[] sealing:object
  gives total: calls:integer allowed:integer denied:integer denials:object outcomes:object latencyMs:object|null
  gives total.denials: "*?:integer"
  gives total.outcomes: "*?:integer"
  gives total.latencyMs: p50:number p95:number p99:number
  gives steps[]: calls:integer allowed:integer denied:integer denials:object outcomes:object latencyMs:object|null time:string
  gives steps[].denials: "*?:integer"
  gives steps[].outcomes: "*?:integer"
  gives steps[].latencyMs: p50:number p95:number p99:number
  gives sealing: origin:string checkpoint:string|null size:integer sealedAt:string|null unsealed:integer positions:object refusal:string|null
  gives sealing.positions: "*?:integer"
GET /v1/audit/sealing:
  operation: showSealing
  roles: admin auditor owner
  takes: ""
  gives: origin:string checkpoint:string|null size:integer sealedAt:string|null unsealed:integer positions:object refusal:string|null
  gives positions: "*?:integer"
GET /v1/audit/key:
  operation: showLedgerKey
  roles: admin auditor owner
  takes: ""
  gives: key:string origin:string
POST /v1/audit/origins:
  operation: declareOrigin
  roles: admin
  takes: ""
  gives: key:string origin:string
POST /v1/audit/exports:
  operation: closeExport
  roles: admin auditor owner
  takes: connection?:string from?:string until?:string
  gives: id:string records:integer
GET /v1/audit/exports/{id}:
  operation: readExport
  roles: admin auditor owner
  takes: since?:integer
  type: application/jsonl
POST /v1/policies/diff:
  operation: tryDraft
  roles: admin auditor
  takes: source:string kind?:'guardrail'|'policy' replaces?:string connection?:string from?:string until?:string limit?:integer agent?:string
  gives: kind:'guardrail'|'policy' calls:integer more:boolean unchanged:integer newlyDenied:integer newlyAllowed:integer erased:integer undecidable:integer changes:object[]
  gives changes[]: caller:string callee:string was:object becomes:object rule:object|null calls:integer example:string
  gives changes[].was: decision:'allow'|'deny' reason:string
  gives changes[].becomes: decision:'allow'|'deny' reason:string
  gives changes[].rule: id:string text:string
POST /v1/erasures:
  operation: erase
  roles: admin
  takes: task?:string connection?:string before?:string
  gives: tasks:integer inputs:integer held:string[]
POST /v1/legal-holds:
  operation: placeLegalHold
  roles: admin
  takes: connection?:string reason:string
  gives: id:string connectionId:string|null reason:string placedAt:string
GET /v1/legal-holds:
  operation: listLegalHolds
  roles: admin auditor
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string|null reason:string placedAt:string
POST /v1/legal-holds/{id}/release:
  operation: releaseLegalHold
  roles: admin
  takes: ""
  gives: id:string connectionId:string|null reason:string placedAt:string
POST /v1/services/{service}/rebuild:
  operation: rebuild
  roles: admin
  takes: check?:boolean
  gives: tables:object[]
  gives tables[]: table:string rows:integer missing:integer unexpected:integer
POST /v1/authority/grants:
  operation: issueGrant
  roles: admin
  takes: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] agent:string principal?:string effective_from?:string effective_until?:string delegation_mode?:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[]
  takes limits: currency?:string per_transaction?:number aggregate?:number
  takes required_approvals[]: condition:string approval:string
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
GET /v1/authority/grants:
  operation: listGrants
  roles: admin auditor
  takes: limit?:integer cursor?:string agent?:string principal?:string status?:'active'|'suspended'|'revoked'
  gives: items:object[] next_cursor:string|null
  gives items[]: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives items[].subject: principal:string agent:string
  gives items[].proof: type:string verification_method:string created:string value:string
  gives items[].limits: currency?:string per_transaction?:number aggregate?:number
  gives items[].required_approvals[]: condition:string approval:string
GET /v1/authority/grants/{id}:
  operation: getGrant
  roles: admin auditor
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/suspend:
  operation: suspendGrant
  roles: admin
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/restore:
  operation: restoreGrant
  roles: admin
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/revoke:
  operation: revokeGrant
  roles: admin
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/evaluate:
  operation: evaluateAuthority
  roles: admin auditor publisher reader
  takes: agent:string principal:string action:string resource?:string purpose?:string jurisdiction?:string amount?:number|object extensions?:string[] time?:string
  takes amount: currency?:string value:number
  gives: decision:'allow'|'allow_with_conditions'|'deny'|'indeterminate'|'not_applicable' reason_codes:string[] conditions?:string[] error?:string decision_receipt:object
  gives decision_receipt: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object
  gives decision_receipt.subject: "*?:string"
  gives decision_receipt.proof: type:string verification_method:string created:string value:string
GET /v1/authority/receipts/{taskId}:
  operation: getExecutionReceipt
  roles: admin auditor
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object
  gives subject: "*?:string"
  gives proof: type:string verification_method:string created:string value:string
POST /v1/recognitions/{domain}/add:
  operation: addRecognition
  roles: admin
  takes: effective_until?:string
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object recognized_domain:string affected_agents:integer
  gives subject: "*?:string"
  gives proof: type:string verification_method:string created:string value:string
POST /v1/recognitions/{domain}/withdraw:
  operation: withdrawRecognition
  roles: admin
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object recognized_domain:string affected_agents:integer
  gives subject: "*?:string"
  gives proof: type:string verification_method:string created:string value:string
GET /v1/recognitions:
  operation: listRecognitions
  roles: admin auditor
  takes: limit?:integer cursor?:string status?:'active'|'withdrawn'
  gives: items:object[] next_cursor:string|null
  gives items[]: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object recognized_domain:string
  gives items[].subject: "*?:string"
  gives items[].proof: type:string verification_method:string created:string value:string
POST /v1/connections:
  operation: proposeConnection
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string replaces?:string afresh?:boolean send?:boolean reviewed?:string request?:string signed?:object agent:string peer:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  takes signed: connectionId:string signature:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null invitation:string isSecret:boolean delivery:object|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
  gives delivery: delivered:boolean problem?:string
GET /v1/connections:
  operation: listConnections
  roles: admin auditor owner
  takes: limit?:integer cursor?:string agent?:string caller?:string status?:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' expiresBefore?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives items[].scopes[]: id:string params:object
  gives items[].obligations[]: type:string params:object
  gives items[].suspendedBy[] as: item:'owner'|'partner'
POST /v1/connection-drafts:
  operation: draftConnection
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string replaces?:string afresh?:boolean agent:string peer:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  gives: consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean terms:object digest:string
  gives terms: connection_id:string issuer:string subject:string audience:string purpose:string cedar_policies:string[] obligations:object[] scope_catalog_version:string expires:string replaces?:string
  gives terms.obligations[]: type:string params:object
POST /v1/invitations/review:
  operation: reviewInvitation
  roles: admin auditor owner
  takes: invitation:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean parties:object
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
  gives parties: subject:object audience:object
  gives parties.subject: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives parties.subject.owner: did:string fingerprints:string[]
  gives parties.audience: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives parties.audience.owner: did:string fingerprints:string[]
POST /v1/invitations/accept:
  operation: acceptInvitation
  roles: admin owner
  takes: invitation:string signature?:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null bearer:string baseUrl:string|null delivery:object|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
  gives delivery: delivered:boolean problem?:string
POST /v1/invitations/decline:
  operation: declineInvitation
  roles: admin owner
  takes: invitation:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/invitations/complete:
  operation: completeConnection
  roles: admin owner
  takes: acceptance:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
GET /v1/parties/{did}:
  operation: inspectParty
  roles: admin auditor owner
  takes: ""
  gives: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives owner: did:string fingerprints:string[]
POST /v1/pairing-requests:
  operation: requestPairing
  roles: admin owner
  takes: scopes?:string[] note?:string peer:string agent:string
  gives: acknowledged:boolean statusUrl?:string
GET /v1/pairing-inbox:
  operation: listInbox
  roles: admin auditor owner
  takes: limit?:integer cursor?:string agent?:string kind?:'request'|'invitation'
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
GET /v1/pairing-inbox/{id}:
  operation: showInboxItem
  roles: admin auditor owner
  takes: ""
  gives: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
POST /v1/pairing-inbox/{id}/dismiss:
  operation: dismissInboxItem
  roles: admin owner
  takes: ""
  gives: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
GET /v1/agents/{agent}/keys:
  operation: showAgentKeys
  roles: admin auditor owner
  takes: ""
  gives: name:string did:string baseUrl:string owner:object keys:object[] cardSigned:boolean representationExpires:string|null card:string
  gives owner: did:string fingerprint:string heldBy:'gateway'|'owner'
  gives keys[]: did:string fingerprint:string heldBy:'gateway'|'owner' kid:string status:'next'|'current'|'previous'|'retired' retiresAt:string|null
POST /v1/agents/{agent}/keys/rotate:
  operation: rotateAgentKey
  roles: admin owner
  takes: overlapSeconds?:integer to?:'gateway'|string
  gives: name:string did:string baseUrl:string owner:object keys:object[] cardSigned:boolean representationExpires:string|null card:string
  gives owner: did:string fingerprint:string heldBy:'gateway'|'owner'
  gives keys[]: did:string fingerprint:string heldBy:'gateway'|'owner' kid:string status:'next'|'current'|'previous'|'retired' retiresAt:string|null
POST /v1/agents/{agent}/signatures:
  operation: addHolderSignatures
  roles: admin owner
  takes: card?:object representation?:string
  takes card: kid:string signatures:string[]
  gives: name:string did:string baseUrl:string owner:object keys:object[] cardSigned:boolean representationExpires:string|null card:string
  gives owner: did:string fingerprint:string heldBy:'gateway'|'owner'
  gives keys[]: did:string fingerprint:string heldBy:'gateway'|'owner' kid:string status:'next'|'current'|'previous'|'retired' retiresAt:string|null
GET /v1/connections/{connectionId}:
  operation: showConnection
  roles: admin auditor approver owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean partnerProblem:string|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/connections/{connectionId}/token:
  operation: connectionToken
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null bearer:string
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/connections/{connectionId}/suspend:
  operation: suspendConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/connections/{connectionId}/resume:
  operation: resumeConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/connections/{connectionId}/revoke:
  operation: revokeConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/peers:
  operation: addPeer
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string url:string credential?:string|null credentialHeader?:string agent:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null suspendedBy:string[] reason:string|null partnerInformed:boolean|null baseUrl:string
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives suspendedBy[] as: item:'owner'|'partner'
POST /v1/calls:
  operation: sendCall
  roles: admin agent owner
  takes: from:string to:string message:object transport?:'a2a'|'didcomm' returnImmediately?:boolean
  takes message: messageId:string role:'ROLE_USER'|'ROLE_AGENT' parts:any contextId?:string taskId?:string metadata?:any extensions?:any referenceTaskIds?:any
  gives: id:string contextId?:string status:object artifacts?:object[] history?:object[] metadata?:any
  gives status: state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' message?:object timestamp?:string
  gives status.message: messageId:string role:'ROLE_USER'|'ROLE_AGENT' parts:object[] contextId?:string taskId?:string metadata?:any extensions?:string[] referenceTaskIds?:string[]
  gives status.message.parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
  gives artifacts[]: artifactId:string name?:string description?:string parts:object[] metadata?:any extensions?:string[]
  gives artifacts[].parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
  gives history[]: messageId:string role:'ROLE_USER'|'ROLE_AGENT' parts:object[] contextId?:string taskId?:string metadata?:any extensions?:string[] referenceTaskIds?:string[]
  gives history[].parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
GET /v1/calls/{taskId}:
  operation: showCall
  roles: admin agent owner
  takes: from:string to:string
  gives: id:string contextId?:string status:object artifacts?:object[] history?:object[] metadata?:any
  gives status: state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' message?:object timestamp?:string
  gives status.message: messageId:string role:'ROLE_USER'|'ROLE_AGENT' parts:object[] contextId?:string taskId?:string metadata?:any extensions?:string[] referenceTaskIds?:string[]
  gives status.message.parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
  gives artifacts[]: artifactId:string name?:string description?:string parts:object[] metadata?:any extensions?:string[]
  gives artifacts[].parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
  gives history[]: messageId:string role:'ROLE_USER'|'ROLE_AGENT' parts:object[] contextId?:string taskId?:string metadata?:any extensions?:string[] referenceTaskIds?:string[]
  gives history[].parts[]: text?:string raw?:string url?:string data?:any mediaType?:string filename?:string metadata?:any
POST /v1/registry/publications:
  operation: publishCard
  roles: admin publisher
  takes: digest?:string canonicalization?:'raw-bytes'|'JCS' claimedUri?:string url:string card?:string agent?:string disclosure?:'public'|'authenticated-extended'|'tenant-specific'|'private' tenant?:string grantees?:string[] status?:'active'|'provisioned'|'pending_assurance'
  gives: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
POST /v1/registry/publications/{id}/withdraw:
  operation: withdrawPublication
  roles: admin publisher
  takes: ""
  gives: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
GET /v1/registry/agents:
  operation: listPublications
  roles: admin auditor owner publisher reader
  takes: limit?:integer cursor?:string skill?:string capability?:string protocolVersion?:string namespace?:string disclosureClass?:'public'|'authenticated-extended'|'tenant-specific'|'private'
  gives: items:object[] next_cursor:string|null
  gives items[]: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
GET /v1/registry/search:
  operation: searchPublications
  roles: admin auditor owner publisher reader
  takes: limit?:integer cursor?:string skill?:string capability?:string protocolVersion?:string namespace?:string disclosureClass?:'public'|'authenticated-extended'|'tenant-specific'|'private' text?:string status?:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string description:string tenant?:string provenance:'hosted'|'peer'|'fetched'|'supplied' signature:object warnings:string[] compatibility:object|null publication:object endedAt:string|null lastCheck:object|null
  gives items[].signature: outcome:'valid'|'invalid'|'unsigned'|'key_unknown' kid?:string
  gives items[].compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives items[].compatibility.changes[]: kind:string path:string detail:string
  gives items[].publication: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
  gives items[].lastCheck: time:string failure:string|null
GET /v1/registry/agents/{agent}:
  operation: resolveAgent
  roles: admin auditor owner publisher reader
  takes: at?:string
  gives: agent:object records:object[] outcome:'active_record'|'terminal_record' status:object publications:object[] historical_resolution?:object resolution_time:string at:string|null authoritativeness:'authoritative' projection_lag_seconds:number
  gives agent: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object agent_id:string name:string registration_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' current_version:string controllers:string[] description:string
  gives agent.subject: "*?:string"
  gives agent.proof: type:string verification_method:string created:string value:string
  gives records[]: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object
  gives records[].subject: "*?:string"
  gives records[].proof: type:string verification_method:string created:string value:string
  gives status: agent_id:string registration:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' operation:string security:string authority:string assurance:string restrictions?:string[] effective_at:string observed_at:string valid_until:string source:string
  gives publications[]: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
  gives historical_resolution: subject:string requested_time:string evaluation_time:string state_at_requested_time:object current_state:object reconstruction_status:string selected_records:object[] later_material_events:object[] historical_effect:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' retention:object evidence:object warnings:string[]
  gives historical_resolution.state_at_requested_time: agent_id:string registration:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' operation:string security:string authority:string assurance:string restrictions?:string[] effective_at:string observed_at:string valid_until:string source:string
  gives historical_resolution.current_state: agent_id:string registration:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' operation:string security:string authority:string assurance:string restrictions?:string[] effective_at:string observed_at:string valid_until:string source:string
  gives historical_resolution.selected_records[]: record_id:string version:string effective_from:string effective_until:string|null digest:string
  gives historical_resolution.later_material_events[]: event_type:string effective_at:string historical_effect:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' reason_code:string
  gives historical_resolution.retention: evidence_available:boolean status:string
  gives historical_resolution.evidence: references:string[] integrity_status:string
GET /v1/registry/agents/{agent}/history:
  operation: listObservations
  roles: admin auditor owner publisher reader
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string description:string tenant?:string provenance:'hosted'|'peer'|'fetched'|'supplied' signature:object warnings:string[] compatibility:object|null publication:object endedAt:string|null lastCheck:object|null
  gives items[].signature: outcome:'valid'|'invalid'|'unsigned'|'key_unknown' kid?:string
  gives items[].compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives items[].compatibility.changes[]: kind:string path:string detail:string
  gives items[].publication: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
  gives items[].lastCheck: time:string failure:string|null
GET /v1/registry/events:
  operation: listRegistryEvents
  roles: admin auditor owner publisher reader
  takes: agent?:string after?:integer limit?:integer
  gives: events:object[] after:integer
  gives events[]: event_id:string event_type:string subject:string sequence:integer occurred_at:string effective_at:string issuer:string reason_code:string record_refs:string[]
POST /v1/registry/agents/{agent}/suspend:
  operation: suspendAgent
  roles: admin
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
POST /v1/registry/agents/{agent}/restore:
  operation: restoreAgent
  roles: admin
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
POST /v1/registry/agents/{agent}/revoke:
  operation: revokeAgent
  roles: admin
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
POST /v1/registry/agents/{agent}/retire:
  operation: retireAgent
  roles: admin publisher
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
POST /v1/registry/agents/{agent}/status:
  operation: setAgentStatus
  roles: admin publisher
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
POST /v1/registry/agents/{agent}/transfer:
  operation: transferAgent
  roles: admin
  takes: controller:string novate?:boolean
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' controller:string revoked:string[]
GET /v1/guardrails:
  operation: listGuardrails
  roles: admin auditor
  takes: limit?:integer cursor?:string agent?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string version:integer agent:string|null digest:string source:string inForce:boolean setAt:string setBy:string|null
GET /v1/guardrails/{name}:
  operation: showGuardrail
  roles: admin auditor
  takes: version?:number
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean setAt:string setBy:string|null
POST /v1/guardrails/{name}:
  operation: setGuardrail
  roles: admin
  takes: source:string agent?:string|null ifVersion?:integer
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean setAt:string setBy:string|null
GET /v1/guardrails/{name}/versions:
  operation: listGuardrailVersions
  roles: admin auditor
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string version:integer agent:string|null digest:string source:string inForce:boolean setAt:string setBy:string|null
POST /v1/guardrails/{name}/remove:
  operation: removeGuardrail
  roles: admin
  takes: ""
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean setAt:string setBy:string|null
POST /v1/policies/validate:
  operation: validatePolicy
  roles: admin auditor owner
  takes: source:string kind?:'guardrail'|'policy'
  gives: valid:boolean errors:object[]
  gives errors[]: message:string line?:integer column?:integer
GET /v1/scopes:
  operation: listScopes
  roles: admin auditor owner
  takes: limit?:integer cursor?:string category?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string version:string label:string description:string category:string risk:'low'|'medium'|'high'|'critical' parameters:object[] cedar_template:string consent_text_template:string obligations_forced:object[] implies:string[] conflicts_with:string[] tier_gate?:string step_up_required:boolean builtIn:boolean parameterSchema:object restsOnClaims:boolean
  gives items[].parameters[]: name:string type:string required:boolean default?:any validation?:string|string[] requires?:string among?:string
  gives items[].obligations_forced[]: type:string params:object
POST /v1/scopes:
  operation: importScopes
  roles: admin
  takes: catalog:any
  gives: added:string[] changed:string[] unchanged:string[]
GET /v1/scopes/{id}:
  operation: showScope
  roles: admin auditor owner
  takes: ""
  gives: id:string version:string label:string description:string category:string risk:'low'|'medium'|'high'|'critical' parameters:object[] cedar_template:string consent_text_template:string obligations_forced:object[] implies:string[] conflicts_with:string[] tier_gate?:string step_up_required:boolean builtIn:boolean parameterSchema:object restsOnClaims:boolean
  gives parameters[]: name:string type:string required:boolean default?:any validation?:string|string[] requires?:string among?:string
  gives obligations_forced[]: type:string params:object
POST /v1/scopes/{id}/remove:
  operation: removeScope
  roles: admin
  takes: ""
  gives: id:string
GET /v1/approvals:
  operation: listApprovals
  roles: admin auditor approver owner
  takes: limit?:integer cursor?:string connection?:string agent?:string status?:'pending'|'approved'|'refused'|'expired'|'withdrawn'
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
GET /v1/approvals/{id}:
  operation: showApproval
  roles: admin auditor approver owner
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null prompts:string[] message:any
POST /v1/approvals/{id}/approve:
  operation: approveCall
  roles: admin approver owner
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
POST /v1/approvals/{id}/refuse:
  operation: refuseCall
  roles: admin approver owner
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
GET /v1/notifications:
  operation: listNotifications
  roles: admin auditor owner
  takes: limit?:integer cursor?:string connection?:string agent?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null
GET /v1/connections/{connectionId}/usage:
  operation: connectionUsage
  roles: admin auditor owner
  takes: ""
  gives: connectionId:string quotas:object[]
  gives quotas[]: meter:string seconds:integer used:number max?:number
GET /v1/runtimes:
  operation: listRuntimes
  roles: admin auditor owner
  takes: limit?:integer cursor?:string kind?:'a2a'|'webhook'|'worker' status?:'healthy'|'failing'|'offline'|'unknown'
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string did:string upstream:string|null idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean status:'healthy'|'failing'|'offline'|'unknown' lastContactAt:string|null failure:string|null running:integer waiting:integer
GET /v1/runtimes/{agent}:
  operation: showRuntime
  roles: admin auditor owner
  takes: ""
  gives: name:string did:string upstream:string|null idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean status:'healthy'|'failing'|'offline'|'unknown' lastContactAt:string|null failure:string|null running:integer waiting:integer
GET /v1/session:
  operation: getSession
  roles: admin auditor approver owner publisher reader agent worker
  takes: ""
  gives: actor:string name:string roles:string[] owners:string[] agents:string[] csrfToken:string|null operations:string[]
  gives roles[] as: item:'admin'|'auditor'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker'
POST /v1/session/end:
  operation: endSession
  roles: admin auditor approver owner publisher reader agent worker
  takes: ""
  gives: ""
POST /v1/sign-in-links:
  operation: createSignInLink
  roles: admin
  takes: role?:'admin'|'auditor'|'approver'|'owner' owner?:string
  gives: url:string expiresAt:string
GET /v1/sessions:
  operation: listSessions
  roles: admin auditor
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: roles:string[] owners:string[] id:string linkedBy:string|null expiresAt:string actor:string name:string startedAt:string ended:boolean
  gives items[].roles[] as: item:'admin'|'auditor'|'approver'|'owner'
POST /v1/sessions/{id}/revoke:
  operation: revokeSession
  roles: admin
  takes: ""
  gives: roles:string[] owners:string[] id:string linkedBy:string|null expiresAt:string actor:string name:string startedAt:string ended:boolean
  gives roles[] as: item:'admin'|'auditor'|'approver'|'owner'
GET /v1/status:
  operation: getStatus
  roles: admin auditor approver owner
  takes: ""
  gives: down:string[] publicUrl:string key:string|null
GET /v1/events:
  operation: listEvents
  roles: admin auditor
  takes: subject?:string since?:string cursor?:string
  gives: items:object[] next_cursor:string more:boolean
  gives items[]: specversion:'1.0' id:string source:string type:string subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:any
GET /v1/tasks:
  operation: listTasks
  roles: admin auditor owner
  takes: limit?:integer cursor?:string connection?:string agent?:string state?:string since?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string callee:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' waitsFor:string|null updatedAt:string
GET /v1/tasks/{id}:
  operation: showTask
  roles: admin auditor owner
  takes: ""
  gives: id:string connectionId:string callee:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' waitsFor:string|null updatedAt:string caller:string reason:string|null erased:boolean events:object[] omitted:integer
  gives events[]: version:integer time:string type:string data:object
