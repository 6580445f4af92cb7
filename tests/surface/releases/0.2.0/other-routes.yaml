public GET /id/{callee}/.well-known/agent-card.json:
  answers: 200 application/json
  gives: name:string description:string version:string supportedInterfaces:object[] capabilities:object defaultInputModes:string[] defaultOutputModes:string[] skills:object[] securitySchemes:object securityRequirements:object[] signatures:object[]
  gives supportedInterfaces[]: url:string protocolBinding:string protocolVersion:string
  gives capabilities: streaming:boolean pushNotifications:boolean extendedAgentCard:boolean extensions:object[]
  gives capabilities.extensions[]: uri:string description:string params:object
  gives capabilities.extensions[].params: did:string arpCard:string didDocument:string pair:string scopes:string[] dpop:string[]
  gives skills[]: id:string name:string description:string tags:string[]
  gives securitySchemes: arp:object
  gives securitySchemes.arp: httpAuthSecurityScheme:object
  gives securitySchemes.arp.httpAuthSecurityScheme: scheme:string bearerFormat:string
  gives securityRequirements[]: schemes:object
  gives securityRequirements[].schemes: arp:object
  gives securityRequirements[].schemes.arp: list:string[]
  gives signatures[]: protected:string signature:string
public GET /id/{callee}/.well-known/did.json:
  answers: 200 application/json
  gives: "@context:string[] id:string controller:string verificationMethod:object[] authentication:string[] assertionMethod:string[] keyAgreement:string[] service:object[] principal:object"
  gives verificationMethod[]: id:string type:string controller:string publicKeyMultibase:string
  gives service[]: id:string type:string serviceEndpoint:string accept?:string[]
  gives principal: did:string representationVC:string
public GET /id/{callee}/.well-known/jwks.json:
  answers: 200 application/json
  gives: keys:object[]
  gives keys[]: kty:string crv:string x:string kid:string alg:string
public GET /id/{callee}/.well-known/arp-card.json:
  answers: 200 application/json
  gives: arp_version:string name:string did:string description:string created_at:string endpoints:object accepted_protocols:string[] supported_scopes:string[] payment:object vc_requirements:array policy:object
  gives endpoints: didcomm:string a2a:string pairing:string
  gives payment: x402_enabled:boolean currencies:array pricing_url:any
  gives policy: engine:string schema:string
public GET /id/{callee}/.well-known/arp.json:
  answers: 200 application/json
  gives: version:string capabilities:string[] scope_catalog_url:string policy_schema_url:string
public GET /id/{callee}/.well-known/representation.jwt:
  answers: 200 application/jwt
  gives: ""
public GET /id/{callee}/.well-known/policy-schema.json:
  answers: 200 application/json
  gives: ""
public GET /id/{callee}/.well-known/revocations.json:
  answers: 200 application/json
  gives: issuer:string updated_at:string revocations:array signature:object
  gives signature: alg:string kid:string value:string
public GET /id/{callee}/.well-known/scope-catalog.json:
  answers: 200 application/json
  gives: version:string updated_at:string scope_count:number checksum:string scopes:object[]
  gives scopes[]: version:string category:string obligations_forced:array implies:array conflicts_with:array step_up_required:boolean id:string label:string description:string risk:string parameters:object[] cedar_template:string consent_text_template:string
  gives scopes[].parameters[]: name:string type:string required:boolean validation?:string default?:number requires?:string among?:string
public GET /id/{callee}/did.json:
  answers: 200 application/json
  gives: "@context:string[] id:string controller:string verificationMethod:object[] authentication:string[] assertionMethod:string[] keyAgreement:string[] service:object[] principal:object"
  gives verificationMethod[]: id:string type:string controller:string publicKeyMultibase:string
  gives service[]: id:string type:string serviceEndpoint:string accept?:string[]
  gives principal: did:string representationVC:string
public GET /id/{callee}/representation.jwt:
  answers: 200 application/jwt
  gives: ""
public POST /id/{callee}/a2a as token:
  answers: 200 application/json
  gives: jsonrpc:string id:number result:object
  gives result: task:object
  gives result.task: id:string contextId:string status:object artifacts:object[] history:object[] metadata:object
  gives result.task.status: state:string message:object timestamp:string
  gives result.task.status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives result.task.status.message.parts[]: text:string
  gives result.task.artifacts[]: artifactId:string parts:object[]
  gives result.task.artifacts[].parts[]: text:string
  gives result.task.history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives result.task.history[].parts[]: text:string
  gives result.task.metadata: connection_id:string record_id:string
public POST /id/{callee}/a2a/message:send as token:
  answers: 200 application/json
  gives: task:object
  gives task: id:string contextId:string status:object artifacts:object[] history:object[] metadata:object
  gives task.status: state:string message:object timestamp:string
  gives task.status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives task.status.message.parts[]: text:string
  gives task.artifacts[]: artifactId:string parts:object[]
  gives task.artifacts[].parts[]: text:string
  gives task.history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives task.history[].parts[]: text:string
  gives task.metadata: connection_id:string record_id:string
public POST /id/{callee}/a2a/message:stream as token:
  answers: 200 text/event-stream
  gives: ""
public GET /id/{callee}/a2a/extendedAgentCard as token:
  answers: 200 application/json
  gives: name:string description:string version:string supportedInterfaces:object[] capabilities:object defaultInputModes:string[] defaultOutputModes:string[] skills:object[] securitySchemes:object securityRequirements:object[] signatures:object[]
  gives supportedInterfaces[]: url:string protocolBinding:string protocolVersion:string
  gives capabilities: streaming:boolean pushNotifications:boolean extendedAgentCard:boolean extensions:object[]
  gives capabilities.extensions[]: uri:string description:string params:object
  gives capabilities.extensions[].params: did:string arpCard:string didDocument:string pair:string scopes:string[] dpop:string[]
  gives skills[]: id:string name:string description:string tags:string[]
  gives securitySchemes: arp:object
  gives securitySchemes.arp: httpAuthSecurityScheme:object
  gives securitySchemes.arp.httpAuthSecurityScheme: scheme:string bearerFormat:string
  gives securityRequirements[]: schemes:object
  gives securityRequirements[].schemes: arp:object
  gives securityRequirements[].schemes.arp: list:string[]
  gives signatures[]: protected:string signature:string
public GET /id/{callee}/a2a/tasks/{task} as token:
  answers: 200 application/json
  gives: id:string contextId:string status:object artifacts:array history:object[] metadata:object
  gives status: state:string message:object timestamp:string
  gives status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives status.message.parts[]: text:string
  gives history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives history[].parts[]: text:string
  gives metadata: connection_id:string record_id:string
public GET /id/{callee}/a2a/tasks/{task}/pushNotificationConfigs as token:
  answers: 200 application/json
  gives: configs:array nextPageToken:string
public GET /id/{callee}/receipts/{decision} as token:
  answers: 200 application/json
  gives: record:string index:number proof:string[] checkpoint:string
public GET /id/{caller}/peers/{callee}/.well-known/agent-card.json:
  answers: 200 application/json
  gives: name:string description:string version:string supportedInterfaces:object[] capabilities:object securitySchemes:object securityRequirements:object[] defaultInputModes:string[] defaultOutputModes:string[] skills:object[]
  gives supportedInterfaces[]: url:string protocolBinding:string protocolVersion:string
  gives capabilities: streaming:boolean pushNotifications:boolean extendedAgentCard:boolean extensions:array
  gives securitySchemes: agentKey:object
  gives securitySchemes.agentKey: httpAuthSecurityScheme:object
  gives securitySchemes.agentKey.httpAuthSecurityScheme: scheme:string
  gives securityRequirements[]: schemes:object
  gives securityRequirements[].schemes: agentKey:object
  gives securityRequirements[].schemes.agentKey: list:string[]
  gives skills[]: id:string name:string description:string tags:string[]
public POST /id/{caller}/peers/{callee}/a2a as agent:
  answers: 200 application/json
  gives: jsonrpc:string id:number result:object
  gives result: task:object
  gives result.task: id:string contextId:string status:object artifacts:object[] history:object[] metadata:object
  gives result.task.status: state:string message:object timestamp:string
  gives result.task.status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives result.task.status.message.parts[]: text:string
  gives result.task.artifacts[]: artifactId:string parts:object[]
  gives result.task.artifacts[].parts[]: text:string
  gives result.task.history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives result.task.history[].parts[]: text:string
  gives result.task.metadata: connection_id:string record_id:string
public POST /id/{caller}/peers/{callee}/a2a/message:send as agent:
  answers: 200 application/json
  gives: task:object
  gives task: id:string contextId:string status:object artifacts:object[] history:object[] metadata:object
  gives task.status: state:string message:object timestamp:string
  gives task.status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives task.status.message.parts[]: text:string
  gives task.artifacts[]: artifactId:string parts:object[]
  gives task.artifacts[].parts[]: text:string
  gives task.history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives task.history[].parts[]: text:string
  gives task.metadata: connection_id:string record_id:string
public POST /id/{caller}/peers/{callee}/a2a/message:stream as agent:
  answers: 200 text/event-stream
  gives: ""
public GET /id/{caller}/peers/{callee}/a2a/extendedAgentCard as agent:
  answers: 200 application/json
  gives: name:string description:string version:string supportedInterfaces:object[] capabilities:object securitySchemes:object securityRequirements:object[] defaultInputModes:string[] defaultOutputModes:string[] skills:object[]
  gives supportedInterfaces[]: url:string protocolBinding:string protocolVersion:string
  gives capabilities: streaming:boolean pushNotifications:boolean extendedAgentCard:boolean extensions:array
  gives securitySchemes: agentKey:object
  gives securitySchemes.agentKey: httpAuthSecurityScheme:object
  gives securitySchemes.agentKey.httpAuthSecurityScheme: scheme:string
  gives securityRequirements[]: schemes:object
  gives securityRequirements[].schemes: agentKey:object
  gives securityRequirements[].schemes.agentKey: list:string[]
  gives skills[]: id:string name:string description:string tags:string[]
public GET /id/{caller}/peers/{callee}/a2a/tasks/{task} as agent:
  answers: 200 application/json
  gives: id:string contextId:string status:object artifacts:array history:object[] metadata:object
  gives status: state:string message:object timestamp:string
  gives status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives status.message.parts[]: text:string
  gives history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives history[].parts[]: text:string
  gives metadata: connection_id:string record_id:string
public GET /id/{caller}/peers/{callee}/a2a/tasks/{task}/pushNotificationConfigs as agent:
  answers: 200 application/json
  gives: configs:array nextPageToken:string
public GET /id/{caller}/peers/{callee}/receipts/{decision} as agent:
  answers: 200 application/json
  gives: record:string index:number proof:string[] checkpoint:string
public GET /id/{callee}/a2a/tasks as token:
  answers: 200 application/json
  gives: tasks:object[] nextPageToken:string pageSize:number totalSize:number
  gives tasks[]: id:string contextId:string status:object history:object[] metadata:object
  gives tasks[].status: state:string message:object timestamp:string
  gives tasks[].status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives tasks[].status.message.parts[]: text:string
  gives tasks[].history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives tasks[].history[].parts[]: text:string
  gives tasks[].metadata: connection_id:string record_id:string
public POST /id/{callee}/a2a/tasks/{task}:cancel as token:
  answers: 200 application/json
  gives: id:string contextId:string status:object artifacts:array history:object[] metadata:object
  gives status: state:string message:object timestamp:string
  gives status.message: messageId:string role:string parts:object[] contextId:string taskId:string
  gives status.message.parts[]: text:string
  gives history[]: messageId:string role:string parts:object[] contextId:string taskId:string
  gives history[].parts[]: text:string
  gives metadata: connection_id:string record_id:string reason:string
public POST /id/{callee}/a2a/tasks/{task}:subscribe as token:
  answers: 400 application/json 400
  gives: error:object
  gives error: code:number status:string message:string details:object[]
  gives error.details[]: "@type:string reason:string domain:string"
public POST /id/{callee}/didcomm:
  answers: 400 application/json invalid_envelope
  gives: ok:boolean error:object
  gives error: code:string message:string
public GET /.well-known/did.json:
  answers: 404 application/json unknown_agent
  gives: error:string message:string
public GET /representation.jwt:
  answers: 404 application/json unknown_agent
  gives: error:string message:string
public GET /receipts/{decision} as token:
  answers: 404 application/json unknown_agent
  gives: error:string message:string
public POST /a2a as token:
  answers: 404 application/json -32000
  gives: jsonrpc:string id:number error:object
  gives error: code:number message:string data:object[]
  gives error.data[]: "@type:string reason:string domain:string"
public POST /didcomm:
  answers: 404 application/json unknown_agent
  gives: ok:boolean error:object
  gives error: code:string message:string
public GET /jwks.json:
  answers: 200 application/json
  gives: keys:object[]
  gives keys[]: kty:string crv:string alg:string kid:string x:string
public GET /ledger/checkpoint:
  answers: 200 text/plain
  gives: ""
public GET /ledger/key:
  answers: 200 text/plain
  gives: ""
public GET /ledger/key-changes:
  answers: 200 application/json
  gives: changes:array
public GET /ledger/consistency?from=1:
  answers: 200 application/json
  gives: from:number to:number proof:string[] root:string
public GET /witness/key:
  answers: 200 text/plain
  gives: ""
public POST /witness/add-checkpoint:
  answers: 400 text/plain
  gives: ""
public GET /pair?peer={did}:
  answers: 200 application/json
  gives: did:string baseUrl:string name:string description:string card:string fingerprints:string[] owner:object representation:string scopes:object[]
  gives owner: did:string fingerprints:string[]
  gives scopes[]: id:string label:string description:string risk:string parameters:object[]
  gives scopes[].parameters[]: name:string type:string required:boolean validation?:string default?:number requires?:string among?:string
public GET /pair/accept:
  answers: 200 text/plain
  gives: ""
public GET /pair/requests/{request}:
  answers: 200 application/json
  gives: status:string invitation:any expiresAt:string
public POST /pair?peer={did}:
  answers: 200 application/json
  gives: acknowledged:boolean statusUrl:string
public POST /pair/review:
  answers: 200 application/json
  gives: audience:string purpose:string policies:string[] obligations:array expires:string consent:string[] risk:string hasOtherRules:boolean isOpen:boolean closedAs:any proposer:object
  gives proposer: did:string baseUrl:string name:string description:string card:string fingerprints:string[] owner:object representation:string
  gives proposer.owner: did:string fingerprints:string[]
public POST /worker/poll as worker:
  answers: 400 application/json invalid_request
  gives: error:object
  gives error: code:string message:string
public POST /worker/turns/{task}/{decision} as worker:
  answers: 404 application/json task_not_found
  gives: error:object
  gives error: code:string message:string
public POST /callbacks/{task}/{decision}:
  answers: 401 application/json unauthenticated
  gives: error:object
  gives error: code:string message:string
public GET /registry:
  answers: 200 application/json
  gives: registry_id:string name:string arpa_version:string supported_modules:string[] supported_profiles:string[] authoritative_base_uri:string conformance_declaration_uri:string status_max_age_seconds:number
public GET /health:
  answers: 200 application/json
  gives: status:string
public GET /agents as admin:
  answers: 200 application/json
  gives: items:object[] next_cursor:any
  gives items[]: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:any disclosure_class:string lifecycle_status:string authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string protocol_versions:string[] skills:string[] capabilities:string[]
public GET /agents/{agent} as admin:
  answers: 200 application/json
  gives: agent:object records:object[] outcome:string status:object publications:object[] resolution_time:string at:any authoritativeness:string projection_lag_seconds:number
  gives agent: record_id:string record_type:string schema_version:string issuer:string subject:string issued_at:string effective_from:string effective_until:any status:string proof:object agent_id:string name:string registration_status:string current_version:string controllers:string[] description:string agent_class:string accountable_entities:string[] created_at:string updated_at:string
  gives agent.proof: type:string verification_method:string created:string value:string
  gives records[]: record_id:string record_type:string schema_version:string issuer:string subject:string issued_at:string effective_from:string effective_until:any status:string proof:object agent_id?:string name?:string agent_class?:string registration_status?:string current_version?:string controllers?:string[] accountable_entities?:string[] description?:string created_at?:string updated_at?:string uri?:string media_type?:string canonicalization?:string digest_algorithm?:string digest?:string claim_class?:string description_profile?:string disclosure_class?:string access_context_digest?:any retrieved_at?:string representation_version?:string protocol_versions?:string[] provenance?:string card_signature?:object canonical_id?:string alias?:string namespace?:string binding_type?:string competence_basis?:string alias_status?:string
  gives records[].proof: type:string verification_method:string created:string value:string
  gives records[].card_signature: kid:string outcome:string
  gives status: agent_id:string registration:string operation:string security:string authority:string assurance:string effective_at:string observed_at:string valid_until:string source:string
  gives publications[]: publication_id:string agent_id:string agent_card_uri:string card_digest:string snapshot_uri:string observed_at:string valid_until:any disclosure_class:string lifecycle_status:string authority_implication:boolean source_record_ids:string[] publisher:string namespace:string representation_version:string protocol_versions:string[] skills:string[] capabilities:string[]
public GET /agents/{agent}/status as admin:
  answers: 200 application/json
  gives: agent_id:string registration:string operation:string security:string authority:string assurance:string effective_at:string observed_at:string valid_until:string source:string
public GET /agents/{agent}/events as admin:
  answers: 200 application/json
  gives: events:object[] after:number
  gives events[]: event_id:string event_type:string subject:string sequence:number occurred_at:string effective_at:string issuer:string reason_code:string record_refs:string[]
public GET /agents/{agent}/historical-resolution?at={now} as admin:
  answers: 200 application/json
  gives: subject:string requested_time:string evaluation_time:string state_at_requested_time:object current_state:object reconstruction_status:string selected_records:object[] later_material_events:array historical_effect:string retention:object evidence:object warnings:array
  gives state_at_requested_time: agent_id:string registration:string operation:string security:string authority:string assurance:string effective_at:string observed_at:string valid_until:string source:string
  gives current_state: agent_id:string registration:string operation:string security:string authority:string assurance:string effective_at:string observed_at:string valid_until:string source:string
  gives selected_records[]: record_id:string version:string effective_from:string effective_until:any digest:string
  gives retention: evidence_available:boolean status:string
  gives evidence: references:string[] integrity_status:string
public GET /events as admin:
  answers: 200 application/json
  gives: events:object[] after:number
  gives events[]: event_id:string event_type:string subject:string sequence:number occurred_at:string effective_at:string issuer:string reason_code:string record_refs:string[]
public GET /records/{record} as admin:
  answers: 200 application/json
  gives: record_id:string record_type:string schema_version:string issuer:string subject:string issued_at:string effective_from:string effective_until:any status:string proof:object agent_id:string name:string agent_class:string registration_status:string current_version:string controllers:string[] accountable_entities:string[] description:string created_at:string updated_at:string
  gives proof: type:string verification_method:string created:string value:string
public GET /aliases/{did} as admin:
  answers: 200 application/json
  gives: alias:string canonical_id:string records:object[] at:any
  gives records[]: record_id:string record_type:string schema_version:string issuer:string subject:string issued_at:string effective_from:string effective_until:any status:string proof:object canonical_id:string alias:string namespace:string binding_type:string competence_basis:string alias_status:string
  gives records[].proof: type:string verification_method:string created:string value:string
public GET /snapshots/{digest} as admin:
  answers: 200 application/json
  gives: name:string description:string version:string supportedInterfaces:object[] capabilities:object defaultInputModes:string[] defaultOutputModes:string[] skills:object[] signatures:object[] url:string preferredTransport:string additionalInterfaces:object[] protocolVersion:string supportsAuthenticatedExtendedCard:boolean securitySchemes:object security:object[]
  gives supportedInterfaces[]: url:string protocolBinding:string protocolVersion:string
  gives capabilities: streaming:boolean pushNotifications:boolean extendedAgentCard:boolean extensions:object[]
  gives capabilities.extensions[]: uri:string description:string params:object
  gives capabilities.extensions[].params: did:string arpCard:string didDocument:string pair:string scopes:string[] dpop:string[]
  gives skills[]: id:string name:string description:string tags:string[]
  gives signatures[]: protected:string signature:string
  gives additionalInterfaces[]: url:string transport:string
  gives securitySchemes: arp:object
  gives securitySchemes.arp: type:string scheme:string bearerFormat:string httpAuthSecurityScheme:object
  gives securitySchemes.arp.httpAuthSecurityScheme: scheme:string bearerFormat:string
  gives security[]: arp:string[]
public POST /authority/evaluate as admin:
  answers: 200 application/json
  gives: decision:string reason_codes:string[] decision_receipt:object
  gives decision_receipt: record_id:string record_type:string schema_version:string issuer:string subject:string issued_at:string effective_from:string effective_until:string status:string proof:object request_digest:string decision:string reason_codes:string[] evaluated_authority_records:string[] evaluated_status_records:string[] evaluated_policy_version:string evaluation_time:string evaluator_identity:string validity_duration_seconds:number freshness_metadata:object evidence:string[]
  gives decision_receipt.proof: type:string verification_method:string created:string value:string
  gives decision_receipt.freshness_metadata: max_status_age_seconds:number observed_at:string
public POST /agents as admin:
  answers: 501 application/problem+json ARPA-OP-NOT-SUPPORTED
  gives: type:string title:string status:number code:string detail:string retryable:boolean
public POST /reliance/evaluate as admin:
  answers: 501 application/problem+json ARPA-OP-NOT-SUPPORTED
  gives: type:string title:string status:number code:string detail:string retryable:boolean
admin GET /healthz:
  answers: 200 application/json
  gives: status:string
admin GET /readyz:
  answers: 200 application/json
  gives: status:string down:array
admin GET /metrics:
  answers: 200 text/plain
  gives: ""
admin GET /openapi.json:
  answers: 200 application/json
  gives: ""
admin GET /asyncapi.json:
  answers: 200 application/json
  gives: ""
admin GET /console:
  answers: 200 text/html
  gives: ""
admin GET /auth/methods:
  answers: 200 application/json
  gives: oidc:boolean
admin GET /auth/login:
  answers: "303"
  gives: ""
admin GET /auth/callback:
  answers: "303"
  gives: ""
admin POST /auth/link:
  answers: 401 application/json unauthenticated
  gives: error:object
  gives error: code:string message:string
