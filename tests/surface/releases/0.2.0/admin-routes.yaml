POST /v1/agents:
  operation: addAgent
  roles: admin owner
  takes: name:string upstream?:string webhook?:string worker?:boolean endpoint?:string|null credential?:string|null credentialHeader?:string|null oauthTokenUrl?:string|null oauthClientId?:string oauthScopes?:string[] ca?:string|null cert?:string|null key?:string forwardHeaders?:string[] idempotent?:boolean enforcesActions?:boolean obligations?:string[] owner?:string labels?:object disclosure?:'public'|'private' ownerKey?:string agentKey?:string
  takes labels: "*?:string"
  gives: name:string did:string owner:object labels:object baseUrl:string disclosure:'public'|'private' runtime:object|null given:object upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean warnings?:string[]
  gives owner: name:string did:string
  gives labels: "*?:string"
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[]
  gives runtime.oauth: tokenUrl:string clientId:string scopes:string[]
  gives given: address?:string credentialHeader?:string
any failure:
  gives: error:object
  gives error: code:string message:string fields?:object
  gives error.fields: "*?:string|number"
GET /v1/agents:
  operation: listAgents
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string text?:string owner?:string label?:string health?:'any'|'healthy'|'failing'|'offline'|'unknown'
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string did:string owner:object labels:object baseUrl:string disclosure:'public'|'private' runtime:object|null given:object upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean health?:object
  gives items[].owner: name:string did:string
  gives items[].labels: "*?:string"
  gives items[].runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[]
  gives items[].runtime.oauth: tokenUrl:string clientId:string scopes:string[]
  gives items[].given: address?:string credentialHeader?:string
  gives items[].health: status:'healthy'|'failing'|'offline'|'unknown' lastContactAt:string|null failure:string|null running:integer waiting:integer
GET /v1/owners:
  operation: listOwners
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string text?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string agents:integer
GET /v1/agents/{agent}:
  operation: showAgent
  roles: admin auditor owner responder
  takes: ""
  gives: name:string did:string owner:object labels:object baseUrl:string disclosure:'public'|'private' runtime:object|null given:object upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
  gives owner: name:string did:string
  gives labels: "*?:string"
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[]
  gives runtime.oauth: tokenUrl:string clientId:string scopes:string[]
  gives given: address?:string credentialHeader?:string
POST /v1/agents/{agent}/labels:
  operation: labelAgent
  roles: admin owner
  takes: labels:object
  takes labels: "*?:string"
  gives: name:string did:string owner:object labels:object baseUrl:string disclosure:'public'|'private' runtime:object|null given:object upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
  gives owner: name:string did:string
  gives labels: "*?:string"
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[]
  gives runtime.oauth: tokenUrl:string clientId:string scopes:string[]
  gives given: address?:string credentialHeader?:string
POST /v1/agents/{agent}/refresh:
  operation: refreshAgent
  roles: admin owner
  takes: upstream?:string webhook?:string worker?:boolean endpoint?:string|null credential?:string|null credentialHeader?:string|null oauthTokenUrl?:string|null oauthClientId?:string oauthScopes?:string[] ca?:string|null cert?:string|null key?:string forwardHeaders?:string[] idempotent?:boolean enforcesActions?:boolean obligations?:string[] disclosure?:'public'|'private' dryRun?:boolean
  gives: name:string did:string owner:object labels:object baseUrl:string disclosure:'public'|'private' runtime:object|null given:object upstream:string|null createdAt:string agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean warnings?:string[] compatibility?:object
  gives owner: name:string did:string
  gives labels: "*?:string"
  gives runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[]
  gives runtime.oauth: tokenUrl:string clientId:string scopes:string[]
  gives given: address?:string credentialHeader?:string
  gives compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives compatibility.changes[]: kind:string path:string detail:string
GET /v1/agreements:
  operation: listAgreements
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string search?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string version:integer agents:object peers:object purpose?:string scopes:object[] policy?:string obligations:object[] lifetimeSeconds:integer inForce:boolean setAt:string setBy:string|null
  gives items[].agents: owner:string names?:string[] labels?:object
  gives items[].agents.labels: "*?:string"
  gives items[].peers: owner:string names?:string[] labels?:object
  gives items[].peers.labels: "*?:string"
  gives items[].scopes[]: id:string params:object
  gives items[].obligations[]: type:string params:object
GET /v1/agreements/{name}:
  operation: showAgreement
  roles: admin auditor owner responder
  takes: ""
  gives: name:string version:integer agents:object peers:object purpose?:string scopes:object[] policy?:string obligations:object[] lifetimeSeconds:integer inForce:boolean setAt:string setBy:string|null connections:integer callers:object callees:object partlySeen:string[] plain:object|null limits:string[]
  gives agents: owner:string names?:string[] labels?:object
  gives agents.labels: "*?:string"
  gives peers: owner:string names?:string[] labels?:object
  gives peers.labels: "*?:string"
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives callers: count:integer names:string[]
  gives callees: count:integer names:string[]
  gives plain: consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean
POST /v1/agreements/{name}:
  operation: setAgreement
  roles: admin owner
  takes: agents:object peers:object purpose?:string scopes?:object[] policy?:string obligations?:object[] lifetimeSeconds?:integer ifVersion?:integer
  takes agents: owner:string names?:string[] labels?:object
  takes agents.labels: "*?:string"
  takes peers: owner:string names?:string[] labels?:object
  takes peers.labels: "*?:string"
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  gives: name:string version:integer agents:object peers:object purpose?:string scopes:object[] policy?:string obligations:object[] lifetimeSeconds:integer inForce:boolean setAt:string setBy:string|null warnings?:string[]
  gives agents: owner:string names?:string[] labels?:object
  gives agents.labels: "*?:string"
  gives peers: owner:string names?:string[] labels?:object
  gives peers.labels: "*?:string"
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
POST /v1/agreements/{name}/preview:
  operation: previewAgreement
  roles: admin responder auditor owner
  takes: terms?:object ifVersion?:integer
  takes terms: agents:object peers:object purpose?:string scopes?:object[] policy?:string obligations?:object[] lifetimeSeconds?:integer
  takes terms.agents: owner:string names?:string[] labels?:object
  takes terms.agents.labels: "*?:string"
  takes terms.peers: owner:string names?:string[] labels?:object
  takes terms.peers.labels: "*?:string"
  takes terms.scopes[]: id:string params?:object
  takes terms.obligations[]: type:string params?:object
  gives: callers:object callees:object pairs:object[] exempt:integer observed:object plain:object|null warnings:string[]
  gives callers: after:object joining:object leaving:object
  gives callers.after: count:integer names:string[]
  gives callers.joining: count:integer names:string[]
  gives callers.leaving: count:integer names:string[]
  gives callees: after:object joining:object leaving:object
  gives callees.after: count:integer names:string[]
  gives callees.joining: count:integer names:string[]
  gives callees.leaving: count:integer names:string[]
  gives pairs[]: from:string|null to:string|null count:integer connected:integer
  gives observed: count:integer names:string[]
  gives plain: consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean
POST /v1/agreements/{name}/remove:
  operation: removeAgreement
  roles: admin responder owner
  takes: ""
  gives: name:string version:integer agents:object peers:object purpose?:string scopes:object[] policy?:string obligations:object[] lifetimeSeconds:integer inForce:boolean setAt:string setBy:string|null
  gives agents: owner:string names?:string[] labels?:object
  gives agents.labels: "*?:string"
  gives peers: owner:string names?:string[] labels?:object
  gives peers.labels: "*?:string"
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
POST /v1/connections/{connectionId}/reinstate:
  operation: reinstateConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
GET /v1/teams:
  operation: listTeams
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: owner:string agents:integer mayCall:object calledBy:object
  gives items[].mayCall: count:integer first:object[]
  gives items[].mayCall.first[]: owner:string agreements:integer connections:integer
  gives items[].calledBy: count:integer first:object[]
  gives items[].calledBy.first[]: owner:string agreements:integer connections:integer
GET /v1/who-may-call:
  operation: showCallGrid
  roles: admin auditor owner responder
  takes: callerTeam?:string calleeTeam?:string caller?:string callee?:string row?:number column?:number
  gives: size:integer callers:object callees:object cells:object[]
  gives callers: count:integer agents:object[]
  gives callers.agents[]: name:string owner:string isOwn:boolean isObserved:boolean
  gives callees: count:integer agents:object[]
  gives callees.agents[]: name:string owner:string isOwn:boolean isObserved:boolean
  gives cells[]: caller:string callee:string by:'agreement'|'connection'|'stopped' agreement:string|null
GET /v1/can-call:
  operation: canCall
  roles: admin auditor owner responder
  takes: from:string to:string
  gives: allowed:boolean reason:string explanation:string connectionId:string|null agreement:string|null
POST /v1/api-keys:
  operation: createApiKey
  roles: admin owner
  takes: role:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant?:string agent?:string owner?:string label?:string expiresAt?:string
  gives: role:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string label:string|null status:'active'|'revoked'|'expired' createdAt:string expiresAt:string|null key:string
GET /v1/api-keys:
  operation: listApiKeys
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string status?:'active'|'revoked'|'expired'|'expiring' order?:'oldest'|'newest'
  gives: items:object[] next_cursor:string|null
  gives items[]: role:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string label:string|null status:'active'|'revoked'|'expired' createdAt:string expiresAt:string|null lastUsedAt:string|null
POST /v1/api-keys/{id}/revoke:
  operation: revokeApiKey
  roles: admin responder owner
  takes: ""
  gives: role:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string label:string|null status:'active'|'revoked'|'expired' createdAt:string expiresAt:string|null
GET /v1/inventory:
  operation: showInventory
  roles: admin auditor owner responder
  takes: owner?:string
  gives: items:object[]
  gives items[]: state:'planned'|'made'|'pruned' kind:string id:string
POST /v1/inventory:
  operation: changeInventory
  roles: admin owner
  takes: owner?:string add?:object[] remove?:object[]
  takes add[]: state:'planned'|'made'|'pruned' kind:string id:string
  takes remove[]: state:'planned'|'made'|'pruned' kind:string id:string
  gives: ""
GET /v1/inventory/{kind}/{id}:
  operation: findInInventory
  roles: admin auditor owner responder
  takes: owner?:string
  gives: managed:boolean
POST /v1/agents/{agent}/pruned:
  operation: pruneAgent
  roles: admin owner
  takes: pruned:boolean
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
GET /v1/audit/records:
  operation: listRecords
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string connection?:string task?:string kind?:'decision'|'count'|'outcome'|'erasure'|'admin'|'registry'|'read' by?:string withBearers?:boolean|string source?:string user?:string decision?:'allow'|'deny' reason?:string observed?:boolean|string from?:string until?:string agent?:string partial?:boolean|string
  gives: items:object[] next_cursor:string|null archived?:object incomplete?:object
  gives items[]: id:string index:integer kind:'decision'|'count'|'outcome'|'erasure'|'admin'|'registry'|'read' type:string time:string actor:string|null connectionId:string|null decision?:'allow'|'deny' reason?:string client?:object observed?:object data:object format:integer schemaVersion:integer source:object contentDigest:string|null chain:string seq:integer prev:string|null hash:string
  gives items[].client: address?:string credential?:string userAgent?:string unnamedProxy?:boolean user?:string
  gives items[].observed: reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' rules?:string[]
  gives items[].source: log:string position:integer
  gives archived: until:string file:string
  gives incomplete: down:string[] behind:string[] message:string
  gives incomplete.down[] as: item:'identity'|'registry'|'policy'|'tasks'
  gives incomplete.behind[] as: item:'identity'|'registry'|'policy'|'tasks'
GET /v1/audit/records/{id}/receipt:
  operation: proveRecord
  roles: admin auditor owner responder
  takes: ""
  gives: record:string index:integer proof:string[] checkpoint:string others?:object[]
  gives others[]: checkpoint:string proof:string[]
GET /v1/audit/decisions/{id}:
  operation: explainDecision
  roles: admin auditor owner responder
  takes: ""
  gives: decision:'allow'|'deny' reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' authority?:object actorChain?:object obligation?:string obligations?:object[] spent?:object held?:boolean observed?:object errors:string[] id:string caller:string|null callee:string connectionId:string|null taskId:string|null rules:object[] underWay?:boolean failed:object[] terms:string[] limits:string[] quotas:object[] approval?:object client?:object inputs:object|null messageErased?:boolean
  gives authority: agentId:string outcome:string codes:string[] error:string
  gives actorChain: lineage_well_formed:boolean evidence_resolution:'not-supplied'|'unresolvable'|'invalid'|'resolvable' authority_decision:'permit'|'deny'|'indeterminate'|'revoked'|'expired'|'not-evaluated' effect_admission:'permit'|'deny' context_binding:'present'|'missing'|'not-applicable' received_chain_digest:string
  gives obligations[]: type:string by:'gateway'|'runtime'
  gives spent: "*?:number"
  gives observed: reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' rules?:string[]
  gives rules[]: id:string text:string
  gives failed[]: id:string text:string error:string
  gives quotas[]: meter:string seconds:integer per?:'caller' used:number max?:number
  gives approval: status:'pending'|'approved'|'refused'|'expired'|'withdrawn' settledAt:string|null settledBy:string|null
  gives client: address?:string credential?:string userAgent?:string unnamedProxy?:boolean user?:string
  gives inputs: format:number time:string callee:object token:object membership?:object call?:object guardrails?:object[] proof?:object observing?:object user?:object peer?:string outbound?:boolean asserted?:object runtime?:object usage?:object consent?:object
  gives inputs.callee: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string snapshot:string
  gives inputs.callee.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.callee.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.callee.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.callee.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.callee.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.callee.authority.grants[][].subject: principal:string agent:string
  gives inputs.callee.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.token: check:'missing'|'malformed'|'foreign'|'unknown'|'unpaired'|'forged'|'genuine' status?:'proposed'|'active'|'suspended'|'revoked' termsDigest?:string caller?:object via?:string
  gives inputs.token.caller: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string snapshot:string|null
  gives inputs.token.caller.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.token.caller.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.token.caller.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.token.caller.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.token.caller.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.token.caller.authority.grants[][].subject: principal:string agent:string
  gives inputs.token.caller.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.membership: owner:string labels:object
  gives inputs.membership.labels: "*?:string"
  gives inputs.call: digest:string kept:'whole'|'mentioned'|'none' content?:any claim?:any cents?:integer|null message?:any
  gives inputs.guardrails[]: name:string version:integer digest:string observe?:boolean
  gives inputs.proof: method:'dpop'|'envelope'|'agent_key'|'workload' check:'valid'|'missing'|'replayed'|'no_agent'|'unknown_key'|'malformed'|'bad_signature'|'other_request'|'other_key'|'stale'|'unknown_issuer'|'other_audience'|'other_purpose'|'other_algorithm'|'bound_to_key'|'early'|'expired' key?:string
  gives inputs.observing: until:string id:string calleeOwner:string caller?:object source?:'named'|'other'|'unnamed_proxy' rate?:object
  gives inputs.observing.caller: agentId:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority?:object did:string snapshot:string|null
  gives inputs.observing.caller.authority: restrictions?:string[] recognition?:object grants?:object[][]
  gives inputs.observing.caller.authority.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.observing.caller.authority.grants[][]: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] status:'active'|'suspended'|'revoked' holder:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' recognitions?:object[]
  gives inputs.observing.caller.authority.grants[][].limits: currency?:string per_transaction?:number aggregate?:number
  gives inputs.observing.caller.authority.grants[][].required_approvals[]: condition:string approval:string
  gives inputs.observing.caller.authority.grants[][].subject: principal:string agent:string
  gives inputs.observing.caller.authority.grants[][].recognitions[]: record_id:string status:'active'|'withdrawn' effective_until:string|null
  gives inputs.observing.rate: max:integer used:integer
  gives inputs.user: sub?:string issuer?:string iss?:string groups?:string[] check:'valid'|'malformed'|'unknown_issuer'|'other_audience'|'other_purpose'|'other_algorithm'|'bad_signature'|'bound_to_key'|'early'|'expired'|'groups_unreadable'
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
  roles: admin auditor owner responder
  takes: from?:string until?:string stepMinutes?:integer by?:'owner'|'caller'
  gives: from:string until:string stepMinutes:integer partial:boolean total:object groups?:object[] failures:object[] steps:object[] sealing:object
  gives total: calls:integer allowed:integer denied:integer denials:object held:integer unapproved:object outcomes:object latencyMs:object|null
  gives total.denials: "*?:integer"
  gives total.unapproved: "*?:integer"
  gives total.outcomes: "*?:integer"
  gives total.latencyMs: p50:number p95:number p99:number
  gives groups[]: calls:integer allowed:integer denied:integer denials:object name:string|null
  gives groups[].denials: "*?:integer"
  gives failures[]: agent:string count:integer reasons:object latestTask:string
  gives failures[].reasons: "*?:integer"
  gives steps[]: calls:integer allowed:integer denied:integer denials:object held:integer unapproved:object outcomes:object latencyMs:object|null time:string
  gives steps[].denials: "*?:integer"
  gives steps[].unapproved: "*?:integer"
  gives steps[].outcomes: "*?:integer"
  gives steps[].latencyMs: p50:number p95:number p99:number
  gives sealing: origin:string checkpoint:string|null size:integer sealedAt:string|null unsealed:integer positions:object refusal:string|null halted:string|null
  gives sealing.positions: "*?:integer"
GET /v1/audit/sealing:
  operation: showSealing
  roles: admin auditor owner responder
  takes: ""
  gives: origin:string checkpoint:string|null size:integer sealedAt:string|null unsealed:integer positions:object refusal:string|null halted:string|null
  gives positions: "*?:integer"
GET /v1/audit/key:
  operation: showLedgerKey
  roles: admin auditor owner responder
  takes: ""
  gives: key:string origin:string
POST /v1/audit/origins:
  operation: declareOrigin
  roles: admin
  takes: ""
  gives: key:string origin:string
POST /v1/audit/exports:
  operation: closeExport
  roles: admin auditor owner responder
  takes: connection?:string from?:string until?:string
  gives: id:string records:integer
GET /v1/audit/exports/{id}:
  operation: readExport
  roles: admin auditor owner responder
  takes: since?:integer
  type: application/jsonl
POST /v1/policies/diff:
  operation: tryDraft
  roles: admin auditor responder
  takes: source:string kind?:'guardrail'|'policy' replaces?:string guards?:string against?:'record'|'current' connection?:string from?:string until?:string limit?:integer agent?:string
  gives: kind:'guardrail'|'policy' calls:integer more:boolean archivedThrough?:string unchanged:integer newlyDenied:integer newlyAllowed:integer failing:integer erased:integer undecidable:integer changes:object[]
  gives changes[]: caller:string callee:string was:object becomes:object rule:object|null error:string|null calls:integer example:string
  gives changes[].was: decision:'allow'|'deny' reason:string
  gives changes[].becomes: decision:'allow'|'deny' reason:string
  gives changes[].rule: id:string text:string
POST /v1/erasures:
  operation: erase
  roles: admin
  takes: task?:string connection?:string before?:string user?:string
  gives: tasks:integer inputs:integer held:string[]
POST /v1/erasures/again:
  operation: eraseAgain
  roles: admin
  takes: connection?:string erasedAt:string tasks?:string[] decisions?:integer[] reads?:integer[]
  gives: tasks:integer inputs:integer
POST /v1/legal-holds:
  operation: placeLegalHold
  roles: admin responder
  takes: connection?:string reason:string
  gives: id:string connectionId:string|null reason:string placedAt:string
GET /v1/legal-holds:
  operation: listLegalHolds
  roles: admin auditor responder
  takes: limit?:integer cursor?:string covering?:string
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
POST /v1/audit/archives:
  operation: closeArchive
  roles: admin
  takes: before:string inputs?:boolean
  gives: export:object|null stoppedBy:string|null
  gives export: id:string records:integer
GET /v1/audit/archives:
  operation: listArchives
  roles: admin auditor responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string start:integer end:integer until:string inputs:boolean file:string sha256:string archivedAt:string left:integer
POST /v1/audit/archives/{id}/commit:
  operation: commitArchive
  roles: admin
  takes: file:string sha256:string root:string
  gives: id:string start:integer end:integer until:string inputs:boolean file:string sha256:string archivedAt:string left:integer
POST /v1/audit/removals:
  operation: removeArchived
  roles: admin
  takes: cursor?:string
  gives: records:integer events:integer kept:integer next_cursor:string|null
POST /v1/authority/grants:
  operation: issueGrant
  roles: admin
  takes: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] agent:string principal?:string effective_from?:string effective_until?:string delegation_mode?:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] ifEarlier?:integer
  takes limits: currency?:string per_transaction?:number aggregate?:number
  takes required_approvals[]: condition:string approval:string
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised' warnings?:string[]
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
GET /v1/authority/grants:
  operation: listGrants
  roles: admin auditor responder
  takes: limit?:integer cursor?:string agent?:string principal?:string status?:'active'|'suspended'|'revoked'
  gives: items:object[] next_cursor:string|null
  gives items[]: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised'
  gives items[].subject: principal:string agent:string
  gives items[].proof: type:string verification_method:string created:string value:string
  gives items[].limits: currency?:string per_transaction?:number aggregate?:number
  gives items[].required_approvals[]: condition:string approval:string
GET /v1/authority/grants/{id}:
  operation: getGrant
  roles: admin auditor responder
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised'
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/suspend:
  operation: suspendGrant
  roles: admin responder
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised'
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/restore:
  operation: restoreGrant
  roles: admin
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised'
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/grants/{id}/revoke:
  operation: revokeGrant
  roles: admin responder
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:object issued_at:string effective_from:string effective_until:string|null status:'active'|'suspended'|'revoked' proof?:object action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[] proof_ref:string state:'active'|'pending'|'suspended'|'revoked'|'expired'|'orphaned'|'holder_stopped'|'unrecognised'
  gives subject: principal:string agent:string
  gives proof: type:string verification_method:string created:string value:string
  gives limits: currency?:string per_transaction?:number aggregate?:number
  gives required_approvals[]: condition:string approval:string
POST /v1/authority/evaluate:
  operation: evaluateAuthority
  roles: admin auditor publisher reader responder
  takes: agent:string principal:string action:string resource?:string purpose?:string jurisdiction?:string amount?:number|object extensions?:string[] time?:string
  takes amount: currency?:string value:number
  gives: decision:'allow'|'allow_with_conditions'|'deny'|'indeterminate'|'not_applicable' reason_codes:string[] conditions?:string[] error?:string decision_receipt:object
  gives decision_receipt: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object
  gives decision_receipt.subject: "*?:string"
  gives decision_receipt.proof: type:string verification_method:string created:string value:string
GET /v1/authority/receipts/{taskId}:
  operation: getExecutionReceipt
  roles: admin auditor responder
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
  roles: admin responder
  takes: ""
  gives: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object recognized_domain:string affected_agents:integer
  gives subject: "*?:string"
  gives proof: type:string verification_method:string created:string value:string
GET /v1/recognitions:
  operation: listRecognitions
  roles: admin auditor responder
  takes: limit?:integer cursor?:string status?:'active'|'withdrawn'
  gives: items:object[] next_cursor:string|null
  gives items[]: record_id:string record_type:string schema_version:'1.0.0' issuer:string subject:string|object issued_at:string effective_from:string effective_until:string|null status:string proof?:object recognized_domain:string
  gives items[].subject: "*?:string"
  gives items[].proof: type:string verification_method:string created:string value:string
GET /v1/channels:
  operation: listChannels
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string origin:string status:'unknown'|'healthy'|'failing' lastAttemptAt:string|null failure:string|null waiting:integer
  gives items[].events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
GET /v1/channels/{name}:
  operation: showChannel
  roles: admin auditor owner responder
  takes: ""
  gives: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string origin:string status:'unknown'|'healthy'|'failing' lastAttemptAt:string|null failure:string|null waiting:integer
  gives events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
POST /v1/channels/{name}:
  operation: setChannel
  roles: admin owner
  takes: url:string secret?:string format?:string owner?:string events?:string[] isNew?:boolean
  gives: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string origin:string status:'unknown'|'healthy'|'failing' lastAttemptAt:string|null failure:string|null waiting:integer
  gives events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
POST /v1/channels/{name}/change:
  operation: changeChannel
  roles: admin owner
  takes: owner?:string|null events?:string[]
  gives: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string origin:string status:'unknown'|'healthy'|'failing' lastAttemptAt:string|null failure:string|null waiting:integer
  gives events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
POST /v1/channels/{name}/remove:
  operation: removeChannel
  roles: admin owner
  takes: ""
  gives: name:string
POST /v1/channels/{name}/test:
  operation: testChannel
  roles: admin owner
  takes: ""
  gives: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string origin:string status:'unknown'|'healthy'|'failing' lastAttemptAt:string|null failure:string|null waiting:integer
  gives events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
POST /v1/connections:
  operation: proposeConnection
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string replaces?:string afresh?:boolean send?:boolean overlapSeconds?:integer reviewed?:string request?:string signed?:object agent:string peer:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  takes signed: connectionId:string signature:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null invitation:string isSecret:boolean delivery:object|null hasRuntime:boolean warnings?:string[]
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
  gives delivery: delivered:boolean problem?:string
GET /v1/connections:
  operation: listConnections
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string agent?:string caller?:string callee?:string search?:string agreement?:string line?:string withoutReplaced?:boolean|string status?:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' expiresBefore?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives items[].scopes[]: id:string params:object
  gives items[].obligations[]: type:string params:object
  gives items[].unconfirmedOwner: did:string fingerprint:string|null
  gives items[].suspendedBy[] as: item:'owner'|'partner'
  gives items[].barredAgent: did:string status:string
POST /v1/connection-drafts:
  operation: draftConnection
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string replaces?:string afresh?:boolean agent:string peer:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  gives: consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean terms:object digest:string hasRuntime:boolean warnings?:string[]
  gives terms: connection_id:string issuer:string subject:string audience:string purpose:string cedar_policies:string[] obligations:object[] scope_catalog_version:string expires:string replaces?:string
  gives terms.obligations[]: type:string params:object
POST /v1/invitations/review:
  operation: reviewInvitation
  roles: admin auditor owner responder
  takes: invitation:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean isNewOwner:boolean parties:object
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
  gives parties: subject:object audience:object
  gives parties.subject: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' isPrivate?:boolean fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives parties.subject.owner: did:string fingerprints:string[]
  gives parties.audience: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' isPrivate?:boolean fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives parties.audience.owner: did:string fingerprints:string[]
POST /v1/invitations/accept:
  operation: acceptInvitation
  roles: admin owner
  takes: invitation:string signature?:string ifEarlier?:integer
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null bearer:string baseUrl:string|null delivery:object|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
  gives delivery: delivered:boolean problem?:string
POST /v1/invitations/decline:
  operation: declineInvitation
  roles: admin owner
  takes: invitation:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/invitations/complete:
  operation: completeConnection
  roles: admin owner
  takes: acceptance:string connectionId?:string
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
GET /v1/parties/{did}:
  operation: inspectParty
  roles: admin auditor owner responder
  takes: ""
  gives: did:string baseUrl:string|null name:string|null description:string|null card:'verified'|'unsigned'|'invalid'|'absent' isPrivate?:boolean fingerprints:string[] owner:object|null representation:'verified'|'self'|'invalid'|'absent'
  gives owner: did:string fingerprints:string[]
POST /v1/pairing-requests:
  operation: requestPairing
  roles: admin owner
  takes: scopes?:string[] note?:string peer:string agent:string
  gives: acknowledged:boolean statusUrl?:string invitation?:string
POST /v1/pairing-requests/follow:
  operation: followRequest
  roles: admin owner
  takes: statusUrl:string
  gives: status:'waiting'|'answered'|'dismissed' invitation:string|null expiresAt:string
GET /v1/pairing-inbox:
  operation: listInbox
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string agent?:string kind?:'request'|'invitation'
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
GET /v1/pairing-inbox/{id}:
  operation: showInboxItem
  roles: admin auditor owner responder
  takes: ""
  gives: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
POST /v1/pairing-inbox/{id}/dismiss:
  operation: dismissInboxItem
  roles: admin responder owner
  takes: ""
  gives: id:string kind:'request'|'invitation' status:'waiting'|'answered'|'dismissed' agent:string from:string scopes:string[] note:string invitation:string|null receivedAt:string expiresAt:string
GET /v1/agents/{agent}/keys:
  operation: showAgentKeys
  roles: admin auditor owner responder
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
  roles: admin auditor approver owner responder
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null consent:string[] risk:'low'|'medium'|'high'|'critical'|null hasOtherRules:boolean suspendedByAdmin:boolean endedBy:'owner'|'partner'|null partnerProblem:string|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
GET /v1/connections/{connectionId}/line:
  operation: showLine
  roles: admin auditor owner responder
  takes: ""
  gives: current:string waiting:object[] stopsAgreements:boolean isStoppedByAdmin:boolean
  gives waiting[]: connectionId:string awaits:'acceptance'|'resumption'|'confirmation' invitation:string|null
POST /v1/connections/{connectionId}/invitation:
  operation: connectionInvitation
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null invitation:string isSecret:boolean
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/token:
  operation: connectionToken
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null bearer:string
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/renewal:
  operation: setRenewal
  roles: admin owner
  takes: renew:'auto'|'manual' overlapSeconds?:integer
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/rotation:
  operation: rotateConnection
  roles: admin owner
  takes: overlapSeconds?:integer
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null bearer:string|null invitation:string|null delivery:object|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
  gives delivery: delivered:boolean problem?:string
POST /v1/connections/{connectionId}/suspend:
  operation: suspendConnection
  roles: admin responder owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/resume:
  operation: resumeConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/prune:
  operation: pruneConnection
  roles: admin owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
POST /v1/connections/{connectionId}/revoke:
  operation: revokeConnection
  roles: admin responder owner
  takes: ""
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
GET /v1/freezes:
  operation: listFreezes
  roles: admin auditor responder
  takes: ""
  gives: owners:string[] partners:string[]
POST /v1/freeze:
  operation: freeze
  roles: admin responder
  takes: owner?:string partner?:string
  gives: agents:string[] connections:string[]
POST /v1/unfreeze:
  operation: unfreeze
  roles: admin
  takes: owner?:string partner?:string
  gives: agents:string[] connections:string[]
GET /v1/issuers:
  operation: listIssuers
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string issuer:string audience:string for:'workloads'|'users' owners:object groupsClaim:string jwks:object|null jwksUrl:string|null ca:string|null hasBearer:boolean fromSettings:boolean setAt:string setBy:string|null
  gives items[].owners: "*?:string[]"
  gives items[].jwks: keys:object[]
GET /v1/issuers/{name}:
  operation: showIssuer
  roles: admin auditor owner responder
  takes: ""
  gives: name:string issuer:string audience:string for:'workloads'|'users' owners:object groupsClaim:string jwks:object|null jwksUrl:string|null ca:string|null hasBearer:boolean fromSettings:boolean setAt:string setBy:string|null
  gives owners: "*?:string[]"
  gives jwks: keys:object[]
POST /v1/issuers/{name}:
  operation: setIssuer
  roles: admin
  takes: issuer?:string audience?:string for?:'workloads'|'users' jwks?:string|null jwksUrl?:string|null ca?:string|null bearer?:string|null owners?:object groupsClaim?:string ifSetAt?:string|null dryRun?:boolean
  takes owners: "*?:string[]"
  gives: name:string issuer:string audience:string for:'workloads'|'users' owners:object groupsClaim:string jwks:object|null jwksUrl:string|null ca:string|null hasBearer:boolean fromSettings:boolean setAt:string setBy:string|null warnings?:string[]
  gives owners: "*?:string[]"
  gives jwks: keys:object[]
POST /v1/issuers/{name}/remove:
  operation: removeIssuer
  roles: admin responder
  takes: ""
  gives: name:string issuer:string audience:string for:'workloads'|'users' owners:object groupsClaim:string jwks:object|null jwksUrl:string|null ca:string|null hasBearer:boolean fromSettings:boolean setAt:string setBy:string|null
  gives owners: "*?:string[]"
  gives jwks: keys:object[]
GET /v1/identities:
  operation: listIdentities
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string agent?:string issuer?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: issuer:string subject:string agent:string agentName:string
POST /v1/agents/{agent}/identities:
  operation: addIdentity
  roles: admin owner
  takes: issuer:string subject:string
  gives: issuer:string subject:string agent:string agentName:string
POST /v1/agents/{agent}/identities/remove:
  operation: removeIdentity
  roles: admin responder owner
  takes: issuer:string subject:string
  gives: issuer:string subject:string agent:string agentName:string
GET /v1/keys/master:
  operation: showMasterKey
  roles: admin auditor responder
  takes: ""
  gives: masterKey:string previous:string[] isReplaceable:boolean rewrap:'needed'|'unfinished'|'done'
POST /v1/keys/rewrap:
  operation: rewrap
  roles: admin
  takes: newKey?:boolean
  gives: masterKey:string previous:string[] isReplaceable:boolean rewrap:'needed'|'unfinished'|'done' secrets:integer resumed:boolean
POST /v1/audit/key/rotate:
  operation: rotateLedgerKey
  roles: admin
  takes: ""
  gives: key:string origin:string previous:string declaration:string index:integer
GET /v1/keys/gateway:
  operation: listGatewayKeys
  roles: admin auditor responder
  takes: ""
  gives: keys:object[]
  gives keys[]: kid:string purpose:'receipt'|'statement'|'witness' signs:boolean signsFrom:string|null retiresAt:string|null
POST /v1/keys/gateway/rotate:
  operation: rotateGatewayKeys
  roles: admin
  takes: overlapSeconds?:integer
  gives: keys:object[]
  gives keys[]: kid:string signsFrom:string previousRetiresAt:string
POST /v1/witness/key/rotate:
  operation: rotateWitnessKey
  roles: admin
  takes: ""
  gives: keys:object[]
  gives keys[]: kid:string signsFrom:string previousRetiresAt:string
GET /v1/owners/{owner}/key:
  operation: showOwnerKey
  roles: admin auditor responder
  takes: ""
  gives: owner:string did:string fingerprint:string heldBy:'gateway'|'owner' agents:string[] unfinished:object|null guardrails:string[] grants:string[] connections:string[]
  gives unfinished: previous:string compromised:boolean
POST /v1/owners/{owner}/key/rotate:
  operation: rotateOwnerKey
  roles: admin
  takes: compromised?:boolean to?:'gateway'|string signature?:string
  gives: owner:string did:string fingerprint:string heldBy:'gateway'|'owner' agents:string[] previous:string compromised:boolean resumed:boolean guardrails:string[] grants:string[] connections:string[] terms:object[]
  gives terms[]: connectionId:string outcome:'renewed'|'offered'|'requested'|'withdrawn'|'left' successor?:string problem?:string
POST /v1/keys/rotate:
  operation: rotateAllKeys
  roles: admin
  takes: overlapSeconds?:integer compromised?:boolean
  gives: key:string|null rotated:object[] held:object[] failed:object[] replace:object[]
  gives rotated[]: kind:string name:string
  gives held[]: kind:string name:string
  gives failed[]: kind:string name:string error:string
  gives replace[]: kind:string name:string remedy:string
POST /v1/agents/{agent}/observe:
  operation: observeAgent
  roles: admin
  takes: seconds:integer from?:string[] perMinute?:integer
  gives: agent:string until:string from:string[] perMinute:integer
POST /v1/agents/{agent}/enforce:
  operation: stopObserving
  roles: admin responder owner
  takes: ""
  gives: agent:string until:null
GET /v1/observed-agents:
  operation: listObserved
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string agent?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: agent:string until:string from:string[] perMinute:integer
GET /v1/suggested-agreements:
  operation: suggestAgreements
  roles: admin auditor owner responder
  takes: from?:string agent?:string
  gives: yaml:string agreements:object[] uncovered:object[] unidentified:object[] unread:integer archivedThrough?:string
  gives agreements[]: name:string agents:object peers:object calls:integer
  gives agreements[].agents: owner:string names?:string[] labels?:object
  gives agreements[].agents.labels: "*?:string"
  gives agreements[].peers: owner:string names?:string[] labels?:object
  gives agreements[].peers.labels: "*?:string"
  gives uncovered[]: caller:string callee:string why:string calls:integer lastAt:string
  gives unidentified[]: source:string|null userAgents:string[] agents:string[] calls:integer lastAt:string
POST /v1/peers:
  operation: addPeer
  roles: admin owner
  takes: purpose?:string scopes?:object[] policy?:string obligations?:object[] expiresAt?:string url:string endpoint?:string|null credential?:string|null credentialHeader?:string|null oauthTokenUrl?:string|null oauthClientId?:string oauthScopes?:string[] ca?:string|null cert?:string|null key?:string forwardHeaders?:string[] afresh?:boolean ifEarlier?:integer agent:string
  takes scopes[]: id:string params?:object
  takes obligations[]: type:string params?:object
  gives: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' kind:'hosted'|'remote'|'local' subject:string audience:string issuer:string countersigner:string|null partner:string|null purpose:string scopes:object[] policies:string[] obligations:object[] expires:string createdAt:string replaces:string|null agreement:string|null line:string replacedBy:string|null overlapUntil:string|null bearerRetiredAt:string|null unconfirmedOwner:object|null renew:'auto'|'manual' overlapSeconds:integer renewsAt:string|null suspendedBy:string[] reason:string|null endedAt:string|null isUnconfirmed:boolean barredAgent?:object ownKeyHolders?:string[] partnerInformed:boolean|null endpoint:string warnings?:string[] baseUrl:string
  gives scopes[]: id:string params:object
  gives obligations[]: type:string params:object
  gives unconfirmedOwner: did:string fingerprint:string|null
  gives suspendedBy[] as: item:'owner'|'partner'
  gives barredAgent: did:string status:string
GET /v1/agents/{agent}/peers:
  operation: listPeers
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: connectionId:string status:'proposed'|'active'|'suspended'|'revoked'|'declined'|'expired' expires:string peer:string url:string endpoint:string reach:object baseUrl:string
  gives items[].reach: hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[] credentialHeader?:string
  gives items[].reach.oauth: tokenUrl:string clientId:string scopes:string[]
POST /v1/peers/compare:
  operation: comparePeer
  roles: admin auditor owner responder
  takes: endpoint?:string|null credential?:string|null credentialHeader?:string|null oauthTokenUrl?:string|null oauthClientId?:string oauthScopes?:string[] ca?:string|null cert?:string|null key?:string forwardHeaders?:string[] url:string unread?:string[] agent:string
  takes unread[] as: item:'credential'|'ca'|'cert'
  gives: peer:string isSame:boolean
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
  takes: digest?:string canonicalization?:'raw-bytes'|'JCS' claimedUri?:string url:string card?:string agent?:string disclosure?:'public'|'authenticated-extended'|'tenant-specific'|'private' tenant?:string grantees?:string[] status?:'active'|'provisioned'|'pending_assurance' unlessListed?:boolean
  gives: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
POST /v1/registry/publications/{id}/withdraw:
  operation: withdrawPublication
  roles: admin responder publisher
  takes: ""
  gives: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
GET /v1/registry/agents:
  operation: listPublications
  roles: admin auditor owner publisher reader responder
  takes: limit?:integer cursor?:string skill?:string capability?:string protocolVersion?:string namespace?:string disclosureClass?:'public'|'authenticated-extended'|'tenant-specific'|'private'
  gives: items:object[] next_cursor:string|null
  gives items[]: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
GET /v1/registry/search:
  operation: searchPublications
  roles: admin auditor owner publisher reader responder
  takes: limit?:integer cursor?:string skill?:string capability?:string protocolVersion?:string namespace?:string disclosureClass?:'public'|'authenticated-extended'|'tenant-specific'|'private' text?:string status?:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string description:string tenant?:string provenance:'hosted'|'peer'|'fetched'|'supplied' signature:object warnings:string[] compatibility:object|null agentName:string publication:object endedAt:string|null lastCheck:object|null
  gives items[].signature: outcome:'valid'|'invalid'|'unsigned'|'key_unknown' kid?:string
  gives items[].compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives items[].compatibility.changes[]: kind:string path:string detail:string
  gives items[].publication: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
  gives items[].lastCheck: time:string failure:string|null
GET /v1/registry/agents/{agent}:
  operation: resolveAgent
  roles: admin auditor owner publisher reader responder
  takes: at?:string
  gives: agent:object records:object[] outcome:'active_record'|'terminal_record' status:object publications:object[] historical_resolution?:object resolution_time:string at:string|null authoritativeness:'authoritative'|'reconstructed' projection_lag_seconds:number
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
  gives historical_resolution.later_material_events[]: event_type:string effective_at:string historical_effect:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' reason_code:string evidence_reference?:string|null
  gives historical_resolution.retention: evidence_available:boolean status:string
  gives historical_resolution.evidence: references:string[] integrity_status:string
GET /v1/registry/agents/{agent}/history:
  operation: listObservations
  roles: admin auditor owner publisher reader responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string description:string tenant?:string provenance:'hosted'|'peer'|'fetched'|'supplied' signature:object warnings:string[] compatibility:object|null agentName:string publication:object endedAt:string|null lastCheck:object|null
  gives items[].signature: outcome:'valid'|'invalid'|'unsigned'|'key_unknown' kid?:string
  gives items[].compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives items[].compatibility.changes[]: kind:string path:string detail:string
  gives items[].publication: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:string|null disclosure_class:'public'|'authenticated-extended'|'tenant-specific'|'private' lifecycle_status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string|null protocol_versions:string[] skills:string[] capabilities:string[]
  gives items[].lastCheck: time:string failure:string|null
GET /v1/registry/snapshots/{digest}:
  operation: showSnapshot
  roles: admin auditor owner publisher reader responder
  takes: ""
  gives: base64:string
GET /v1/registry/agents/{agent}/standing:
  operation: showStanding
  roles: admin auditor owner responder
  takes: ""
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean hosted:boolean since:string reasonCode?:string basis?:string restrictions?:string[] successor?:string mayCall:'ungranted'|'any'|string[]
GET /v1/registry/events:
  operation: listRegistryEvents
  roles: admin auditor owner publisher reader responder
  takes: agent?:string after?:integer limit?:integer
  gives: events:object[] after:integer
  gives events[]: event_id:string event_type:string subject:string sequence:integer occurred_at:string effective_at:string issuer:string reason_code:string record_refs:string[]
POST /v1/registry/agents/{agent}/suspend:
  operation: suspendAgent
  roles: admin responder
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
POST /v1/registry/agents/{agent}/restore:
  operation: restoreAgent
  roles: admin
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
POST /v1/registry/agents/{agent}/revoke:
  operation: revokeAgent
  roles: admin responder
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
POST /v1/registry/agents/{agent}/retire:
  operation: retireAgent
  roles: admin publisher
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
POST /v1/registry/agents/{agent}/status:
  operation: setAgentStatus
  roles: admin responder publisher
  takes: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded'
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean
POST /v1/registry/agents/{agent}/transfer:
  operation: transferAgent
  roles: admin
  takes: controller:string novate?:boolean
  gives: agent_id:string did:string name:string status:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned:boolean controller:string revoked:string[]
GET /v1/guardrails:
  operation: listGuardrails
  roles: admin auditor responder
  takes: limit?:integer cursor?:string agent?:string removed?:boolean|string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string version:integer agent:string|null digest:string source:string inForce:boolean observe:boolean setAt:string setBy:string|null
GET /v1/guardrails/{name}:
  operation: showGuardrail
  roles: admin auditor responder
  takes: version?:number
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean observe:boolean setAt:string setBy:string|null
POST /v1/guardrails/{name}:
  operation: setGuardrail
  roles: admin
  takes: source:string agent?:string|null observe?:boolean ifVersion?:integer
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean observe:boolean setAt:string setBy:string|null warnings?:string[]
GET /v1/guardrails/{name}/versions:
  operation: listGuardrailVersions
  roles: admin auditor responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string version:integer agent:string|null digest:string source:string inForce:boolean observe:boolean setAt:string setBy:string|null
POST /v1/guardrails/{name}/remove:
  operation: removeGuardrail
  roles: admin
  takes: ""
  gives: name:string version:integer agent:string|null digest:string source:string inForce:boolean observe:boolean setAt:string setBy:string|null
POST /v1/policies/validate:
  operation: validatePolicy
  roles: admin auditor owner responder
  takes: source:string kind?:'guardrail'|'policy'
  gives: valid:boolean errors:object[] warnings:object[]
  gives errors[]: message:string line?:integer column?:integer
  gives warnings[]: message:string line?:integer column?:integer
GET /v1/scopes:
  operation: listScopes
  roles: admin auditor owner responder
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
  roles: admin auditor owner responder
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
  roles: admin auditor approver owner responder
  takes: limit?:integer cursor?:string connection?:string agent?:string status?:'pending'|'approved'|'refused'|'expired'|'withdrawn'
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
GET /v1/approvals/{id}:
  operation: showApproval
  roles: admin auditor approver owner responder
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null prompts:string[] message:any
POST /v1/approvals/{id}/approve:
  operation: approveCall
  roles: admin approver owner
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
POST /v1/approvals/{id}/refuse:
  operation: refuseCall
  roles: admin responder approver owner
  takes: ""
  gives: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null status:'pending'|'approved'|'refused'|'expired'|'withdrawn' expiresAt:string settledAt:string|null settledBy:string|null
GET /v1/notifications:
  operation: listNotifications
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string connection?:string agent?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string caller:string callee:string taskId:string time:string action:string|null excerpt:string|null
GET /v1/connections/{connectionId}/usage:
  operation: connectionUsage
  roles: admin auditor owner responder
  takes: ""
  gives: connectionId:string isCountedByPartner:boolean quotas:object[]
  gives quotas[]: meter:string seconds:integer per?:'caller' used:number max?:number
GET /v1/runtimes:
  operation: listRuntimes
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string kind?:'a2a'|'webhook'|'worker' status?:'healthy'|'failing'|'offline'|'unknown'
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string did:string upstream:string|null idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[] status:'healthy'|'failing'|'offline'|'unknown' lastContactAt:string|null failure:string|null running:integer waiting:integer
  gives items[].oauth: tokenUrl:string clientId:string scopes:string[]
GET /v1/runtimes/{agent}:
  operation: showRuntime
  roles: admin auditor owner responder
  takes: ""
  gives: name:string did:string upstream:string|null idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker' hasCredential:boolean endpoint?:string oauth?:object hasCa?:boolean hasClientCertificate?:boolean forwardHeaders?:string[] status:'healthy'|'failing'|'offline'|'unknown' lastContactAt:string|null failure:string|null running:integer waiting:integer
  gives oauth: tokenUrl:string clientId:string scopes:string[]
GET /v1/session:
  operation: getSession
  roles: admin auditor responder approver owner publisher reader agent worker
  takes: ""
  gives: actor:string name:string roles:string[] owners:string[] agents:string[] sessionId:string|null csrfToken:string|null operations:string[] ownOnly:string[]
  gives roles[] as: item:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker'
POST /v1/session/permissions:
  operation: checkPermissions
  roles: admin auditor responder approver owner publisher reader agent worker
  takes: questions:object[]
  takes questions[]: operation:string about?:object
  gives: answers:boolean[]
POST /v1/session/end:
  operation: endSession
  roles: admin auditor responder approver owner publisher reader agent worker
  takes: ""
  gives: ""
POST /v1/sign-in-links:
  operation: createSignInLink
  roles: admin
  takes: role?:'admin'|'auditor'|'responder'|'approver'|'owner' owner?:string
  gives: url:string expiresAt:string
GET /v1/sessions:
  operation: listSessions
  roles: admin auditor responder
  takes: limit?:integer cursor?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: roles:string[] owners:string[] id:string linkedBy:string|null expiresAt:string actor:string name:string startedAt:string ended:boolean
  gives items[].roles[] as: item:'admin'|'auditor'|'responder'|'approver'|'owner'
POST /v1/sessions/{id}/revoke:
  operation: revokeSession
  roles: admin responder
  takes: ""
  gives: roles:string[] owners:string[] id:string linkedBy:string|null expiresAt:string actor:string name:string startedAt:string ended:boolean
  gives roles[] as: item:'admin'|'auditor'|'responder'|'approver'|'owner'
GET /v1/status:
  operation: getStatus
  roles: admin auditor approver owner responder
  takes: ""
  gives: down:string[] halted:string|null sealing:string|null vault:string|null publicUrl:string key:string|null
GET /v1/events:
  operation: listEvents
  roles: admin auditor responder
  takes: subject?:string since?:string cursor?:string
  gives: items:object[] next_cursor:string more:boolean begins?:object[]
  gives items[]: specversion:'1.0' id:string source:string type:string subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:any
  gives begins[]: log:string position:integer after:string
GET /v1/tasks:
  operation: listTasks
  roles: admin auditor owner responder
  takes: limit?:integer cursor?:string connection?:string agent?:string party?:string state?:string since?:string
  gives: items:object[] next_cursor:string|null
  gives items[]: id:string connectionId:string callee:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' waitsFor:string|null updatedAt:string
GET /v1/tasks/{id}:
  operation: showTask
  roles: admin auditor owner responder
  takes: after?:integer why?:boolean|string
  gives: id:string connectionId:string callee:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' waitsFor:string|null updatedAt:string caller:string reason:string|null erased:boolean told?:string events:object[] omitted:integer
  gives events[]: version:integer time:string type:string data:object holds?:object
  gives events[].holds: chunks:integer messages:integer
GET /v1/witness/key:
  operation: showWitnessKey
  roles: admin auditor responder
  takes: ""
  gives: key:string name:string
GET /v1/witnesses:
  operation: listWitnesses
  roles: admin auditor responder
  takes: ""
  gives: items:object[] next_cursor:string|null
  gives items[]: name:string key:string url:string source:'partner'|'operator' size:integer cosignedAt:string|null problem:string|null
POST /v1/witnesses:
  operation: addWitness
  roles: admin
  takes: url:string key:string
  gives: name:string key:string url:string source:'partner'|'operator' size:integer cosignedAt:string|null problem:string|null
POST /v1/witnesses/remove:
  operation: removeWitness
  roles: admin
  takes: witness:string
  gives: name:string key:string url:string source:'partner'|'operator' size:integer cosignedAt:string|null problem:string|null
GET /v1/audit/witnessed:
  operation: showWitnessedCheckpoint
  roles: admin auditor responder
  takes: ""
  gives: origin:string checkpoint:string size:integer witnesses:string[]
GET /v1/witness/logs:
  operation: listWatchedLogs
  roles: admin auditor responder
  takes: ""
  gives: items:object[] next_cursor:string|null
  gives items[]: origin:string key:string url:string source:'partner'|'operator' size:integer status:'consistent'|'silent'|'forked'|'behind' heardAt:string|null problem:string|null previousKey:string|null newOrigin:string|null evidence:object|null
  gives items[].evidence: status:'forked'|'behind' cosigned:string shown:string root:string|null proof:string[] keyChanges:string[]
POST /v1/witness/logs:
  operation: watchLog
  roles: admin
  takes: url:string key:string
  gives: origin:string key:string url:string source:'partner'|'operator' size:integer status:'consistent'|'silent'|'forked'|'behind' heardAt:string|null problem:string|null previousKey:string|null newOrigin:string|null evidence:object|null
  gives evidence: status:'forked'|'behind' cosigned:string shown:string root:string|null proof:string[] keyChanges:string[]
POST /v1/witness/logs/remove:
  operation: unwatchLog
  roles: admin
  takes: origin:string
  gives: origin:string key:string url:string source:'partner'|'operator' size:integer status:'consistent'|'silent'|'forked'|'behind' heardAt:string|null problem:string|null previousKey:string|null newOrigin:string|null evidence:object|null
  gives evidence: status:'forked'|'behind' cosigned:string shown:string root:string|null proof:string[] keyChanges:string[]
