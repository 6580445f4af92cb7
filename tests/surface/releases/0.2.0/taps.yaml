handfast.events.identity.GatewayInitialized.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.GatewayInitialized.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: publicUrl:string
handfast.events.identity.RewrapStarted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.RewrapStarted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: masterKey:string dataKey:string
handfast.events.identity.RewrapFinished.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.RewrapFinished.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: masterKey:string dataKey:string secrets:integer
handfast.events.identity.GatewayKeyCreated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.GatewayKeyCreated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: purpose:string publicKey:string
handfast.events.identity.GatewayKeyRotated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.GatewayKeyRotated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: purpose:string kid:string publicKey:string signsFrom:string retiresAt:string
handfast.events.identity.ApiKeyCreated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.ApiKeyCreated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: role:'admin'|'auditor'|'responder'|'approver'|'owner'|'publisher'|'reader'|'agent'|'worker' tenant:string|null agent:string|null owner:string|null id:string label?:string expiresAt?:string
handfast.events.identity.ApiKeyRevoked.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.ApiKeyRevoked.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string
handfast.events.identity.SessionStarted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.SessionStarted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: roles:string[] owners:string[] id:string linkedBy:string|null expiresAt:string
  gives data.roles[] as: item:'admin'|'auditor'|'responder'|'approver'|'owner'
handfast.events.identity.SessionEnded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.SessionEnded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string
handfast.events.identity.OwnerCreated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.OwnerCreated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string
handfast.events.identity.OwnerKeyRotated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.OwnerKeyRotated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string previous:string compromised:boolean signature?:string
handfast.events.identity.OwnerRotationFinished.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.OwnerRotationFinished.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string
handfast.events.identity.AgentAdded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.AgentAdded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string runtime:object|null disclosure?:'public'|'private' owner:object labels?:object publicKey:string cardUrl:string card:string
  gives data.runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker'
  gives data.owner: name:string did:string
  gives data.labels: "*?:string"
handfast.events.identity.AgentLabelled.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.AgentLabelled.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string labels:object
  gives data.labels: "*?:string"
handfast.events.identity.AgentKeyRotated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.AgentKeyRotated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string kid:string publicKey:string signsFrom:string retiresAt:string
handfast.events.identity.RepresentationSigned.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.RepresentationSigned.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string jwt:string
handfast.events.identity.AgentRefreshed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/identity' type:'handfast.identity.AgentRefreshed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string did:string runtime:object|null disclosure?:'public'|'private' cardUrl:string card:string
  gives data.runtime: idempotent:boolean enforcesActions:boolean obligations:string[] kind:'a2a'|'webhook'|'worker'
handfast.events.registry.AgentRegistered.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.AgentRegistered.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agentId:string did:string name:string controller:string status?:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' domain?:string hosted?:boolean
handfast.events.registry.AgentStatusChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.AgentStatusChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: reasonCode?:string basis?:string restrictions?:string[] successor?:string historicalEffect?:'none'|'prospective'|'governance_defined'|'retroactive'|'indeterminate' agentId:string did:string from:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' to:'provisioned'|'pending_assurance'|'active'|'restricted'|'suspended'|'quarantined'|'compromised'|'under_investigation'|'revoked'|'retired'|'superseded' pruned?:boolean frozen?:boolean
handfast.events.registry.AgentTransferred.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.AgentTransferred.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agentId:string did:string controller:string
handfast.events.registry.CardPublished.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.CardPublished.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agentId:string did:string publication:object requiredExtensions?:string[] supplementary?:boolean
  gives data.publication: publicationId:string agentCardUri:string cardDigest:string observedAt:string disclosureClass:'public'|'authenticated-extended'|'tenant-specific'|'private' tenant?:string grantees?:string[] publisher:string provenance:'hosted'|'peer'|'fetched'|'supplied' signature:object warnings:string[] compatibility:object|null name:string description:string representationVersion:string|null protocolVersions:string[] skills:string[] capabilities:string[]
  gives data.publication.signature: outcome:'valid'|'invalid'|'unsigned'|'key_unknown' kid?:string
  gives data.publication.compatibility: previous_digest:string current_digest:string classification:'breaking'|'indeterminate'|'compatible' changes:object[] evaluated_at:string profile:'arpa-a2a-card-compatibility-1.0'
  gives data.publication.compatibility.changes[]: kind:string path:string detail:string
handfast.events.registry.PublicationWithdrawn.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.PublicationWithdrawn.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agentId:string did:string publicationId:string slot:string
handfast.events.registry.GrantIssued.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.GrantIssued.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: terms:object digest:string path:string[] domain?:string
  gives data.terms: action_classes:string[] resource_scope?:string[] purpose_scope?:string[] jurisdiction_scope?:string[] prohibitions?:string[] limits?:object required_approvals?:object[] record_id:string issuer:string subject:object issued_at:string effective_from:string effective_until:string|null delegation_mode:'non_delegable'|'delegable_once'|'delegable_within_scope'|'delegable_to_named_agents' delegates?:string[] derives_from?:string supersedes?:string[]
  gives data.terms.limits: currency?:string per_transaction?:number aggregate?:number
  gives data.terms.required_approvals[]: condition:string approval:string
  gives data.terms.subject: principal:string agent:string
handfast.events.registry.GrantStatusChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.GrantStatusChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string agentId:string to:'active'|'suspended'|'revoked'
handfast.events.registry.RecognitionChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.RecognitionChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: domain:string recognition:object
  gives data.recognition: record_id:string status:'active'|'withdrawn' effective_until:string|null
handfast.events.registry.OwnerFrozen.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.OwnerFrozen.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: owner:string
handfast.events.registry.OwnerUnfrozen.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.OwnerUnfrozen.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: owner:string
handfast.events.registry.InventoryChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/registry' type:'handfast.registry.InventoryChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: add?:object[] remove?:object[] owner:string|null
  gives data.add[]: state:'planned'|'made'|'pruned' kind:string id:string
  gives data.remove[]: state:'planned'|'made'|'pruned' kind:string id:string
handfast.events.policy.GuardrailSet.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.GuardrailSet.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string version:integer digest:string observe?:boolean agent:string|null source:string
handfast.events.policy.GuardrailRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.GuardrailRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string
handfast.events.policy.ScopesImported.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ScopesImported.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: scopes:object[]
  gives data.scopes[]: id:string version?:string label:string description?:string category?:string risk:'low'|'medium'|'high'|'critical' parameters?:object[] cedar_template:string consent_text_template:string obligations_forced?:object[] implies?:string[] conflicts_with?:string[] tier_gate?:string step_up_required?:boolean
  gives data.scopes[].parameters[]: name:string type:string required?:boolean default?:any validation?:string|string[] requires?:string among?:string
  gives data.scopes[].obligations_forced[]: type:string params?:object
handfast.events.policy.ScopeRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ScopeRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string
handfast.events.policy.ApprovalRequested.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ApprovalRequested.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: decisionId:string connectionId:string caller:string callee:string taskId:string actionDigest:string expiresAt:string
handfast.events.policy.ApprovalSettled.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ApprovalSettled.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: decisionId:string connectionId:string taskId?:string outcome:'approved'|'refused'|'expired'|'withdrawn'
handfast.events.policy.PrincipalNotified.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PrincipalNotified.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: decisionId:string connectionId:string caller:string callee:string taskId:string
handfast.events.policy.PairingReceived.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PairingReceived.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string kind:'request'|'invitation'
handfast.events.policy.ConnectionExpiring.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionExpiring.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string caller:string callee:string expiresAt:string
handfast.events.policy.ApiKeyExpiring.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ApiKeyExpiring.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string agent:string|null owner:string|null expiresAt:string
handfast.events.policy.RuntimeCardChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.RuntimeCardChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string
handfast.events.policy.RuntimeFailing.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.RuntimeFailing.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string reason:string
handfast.events.policy.SealingStopped.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.SealingStopped.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: status:'behind'|'forked'
handfast.events.policy.ChannelSet.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ChannelSet.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string format:'webhook'|'slack' owner:string|null events:string[] fingerprint:string
  gives data.events[] as: item:'approval.requested'|'call.notified'|'card.changed'|'connection.expiring'|'key.expiring'|'ledger.alarm'|'pairing.requested'|'runtime.failing'
handfast.events.policy.ChannelRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ChannelRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string
handfast.events.policy.AgreementSet.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.AgreementSet.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string version:integer agents:object peers:object purpose?:string scopes?:object[] policy?:string obligations?:object[] lifetimeSeconds?:integer
  gives data.agents: owner:string names?:string[] labels?:object
  gives data.agents.labels: "*?:string"
  gives data.peers: owner:string names?:string[] labels?:object
  gives data.peers.labels: "*?:string"
  gives data.scopes[]: id:string params?:object
  gives data.obligations[]: type:string params?:object
handfast.events.policy.AgreementRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.AgreementRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string
handfast.events.policy.ConnectionReinstated.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionReinstated.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string
handfast.events.policy.ObservingStarted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ObservingStarted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string until:string from:string[] perMinute:integer
handfast.events.policy.ObservingEnded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ObservingEnded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string
handfast.events.policy.EngineChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.EngineChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: handfast:string cedar:string
handfast.events.policy.InputsErased.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.InputsErased.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string|null taskId:string|null positions:integer[] only?:'message'
handfast.events.policy.LegalHoldPlaced.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.LegalHoldPlaced.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string connectionId:string|null
handfast.events.policy.LegalHoldReleased.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.LegalHoldReleased.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: id:string connectionId:string|null
handfast.events.policy.LedgerAlarmRaised.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.LedgerAlarmRaised.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: origin:string status:'forked'|'behind' evidence:object
  gives data.evidence: status:'forked'|'behind' cosigned:string shown:string root:string|null proof:string[] keyChanges:string[]
handfast.events.policy.IssuerSet.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.IssuerSet.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string issuer:string audience:string for:'workloads'|'users' owners:object groupsClaim:string generation:integer
  gives data.owners: "*?:string[]"
handfast.events.policy.IssuerRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.IssuerRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: name:string
handfast.events.policy.IdentityAdded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.IdentityAdded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: issuer:string generation:integer sub:string agent:string agentName:string asOwner?:string
handfast.events.policy.IdentityRemoved.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.IdentityRemoved.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: issuer:string generation:integer sub:string agent:string
handfast.events.policy.ConnectionProposed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionProposed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string terms:object termsDigest:string scopes:object[] kind:'hosted'|'remote'|'local' partner:string|null agreement?:object erasesMessages?:boolean overlapSeconds?:integer lifetimeSeconds?:integer
  gives data.terms: connection_id:string issuer:string subject:string audience:string purpose:string cedar_policies:string[] obligations?:object[] scope_catalog_version:string expires:string replaces?:string
  gives data.terms.obligations[]: type:string params?:object
  gives data.scopes[]: id:string params?:object
  gives data.agreement: name:string version:integer
handfast.events.policy.ConnectionAccepted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionAccepted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string by:'owner'|'partner' countersigner:string tokenDigest:string consent?:'call'|'earlier_call' twin?:string line?:string renewal?:object formerOwners?:string[] unattended?:boolean
  gives data.renewal: renew:'auto'|'manual' overlapSeconds?:integer
handfast.events.policy.ConnectionSuspended.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionSuspended.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string by:'owner'|'partner' sequence?:integer carried?:object frozen?:boolean
  gives data.carried: actor:string|null time:string frozen?:boolean
handfast.events.policy.ConnectionResumed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionResumed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string by:'owner'|'partner' sequence?:integer
handfast.events.policy.ConnectionRevoked.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.ConnectionRevoked.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string by:'owner'|'partner' reason:string successor?:string overlapUntil?:string
handfast.events.policy.RenewalSet.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.RenewalSet.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string renew:'auto'|'manual' overlapSeconds?:integer
handfast.events.policy.RenewalBegun.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.RenewalBegun.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string successor:string
handfast.events.policy.BearerRetired.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.BearerRetired.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string overlapUntil?:string
handfast.events.policy.PartnerInformed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PartnerInformed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string sequence:integer
handfast.events.policy.PartnerFrozen.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PartnerFrozen.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: did:string
handfast.events.policy.PartnerUnfrozen.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PartnerUnfrozen.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: did:string
handfast.events.policy.PartnerKeyFollowed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PartnerKeyFollowed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string agent:string partner:string was:string now:string
handfast.events.policy.PartnerKeyChanged.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PartnerKeyChanged.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string agent:string partner:string was:string now:string compromised:boolean
handfast.events.policy.PairingRequested.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PairingRequested.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string peer:string
handfast.events.policy.InboxItemDismissed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.InboxItemDismissed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string kind:string
handfast.events.policy.BearerDisclosed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.BearerDisclosed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string
handfast.events.policy.PeerAdded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.PeerAdded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: agent:string peer:string
handfast.events.policy.CallDecided.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.CallDecided.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: decision:'allow'|'deny' reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' rules:string[] authority?:object actorChain?:object obligation?:string obligations?:object[] spent?:object held?:boolean observed?:object callee:string connectionId:string|null caller:string|null termsDigest:string|null taskId:string|null line?:string snapshot:string guardrails?:object[] agreement?:string agent?:string messageLifetime?:integer underWay?:boolean
  gives data.authority: agentId:string outcome:string codes:string[] error:string
  gives data.actorChain: lineage_well_formed:boolean evidence_resolution:'not-supplied'|'unresolvable'|'invalid'|'resolvable' authority_decision:'permit'|'deny'|'indeterminate'|'revoked'|'expired'|'not-evaluated' effect_admission:'permit'|'deny' context_binding:'present'|'missing'|'not-applicable' received_chain_digest:string
  gives data.obligations[]: type:string by:'gateway'|'runtime'
  gives data.spent: "*?:number"
  gives data.observed: reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' rules?:string[]
  gives data.guardrails[]: name:string version:integer digest:string observe?:boolean
handfast.events.policy.RefusalsCounted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/policy' type:'handfast.policy.RefusalsCounted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: callee:string connectionId:string|null caller?:string reason:'permitted'|'token_missing'|'token_malformed'|'token_foreign'|'token_forged'|'token_expired'|'connection_unknown'|'not_connected'|'key_invalid'|'connection_suspended'|'connection_revoked'|'workload_token_invalid'|'workload_token_expired'|'identity_unknown'|'user_token_invalid'|'user_token_expired'|'proof_required'|'proof_invalid'|'proof_replayed'|'direction_not_granted'|'authority_denied'|'obligation_unsupported'|'claim_invalid'|'policy_denied'|'policy_error'|'guardrail_denied'|'guardrail_error'|'outside_time_window'|'rate_limited'|'spend_cap_exceeded'|'amount_invalid'|'approvals_full'|'input_unrepresentable'|'input_too_large' count:integer since:string like:string underWay?:boolean
handfast.events.tasks.TaskSubmitted.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TaskSubmitted.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string decisionId:string worker:string|null caller:string callee:string dialect:'1.0'|'0.3'|'rfc-0005'
handfast.events.tasks.TaskContinued.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TaskContinued.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string decisionId:string worker:string|null
handfast.events.tasks.DeliveryDeferred.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.DeliveryDeferred.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string decisionId:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' waitsFor:'runtime'|'approval'
handfast.events.tasks.DeliveryClaimed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.DeliveryClaimed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' worker:string
handfast.events.tasks.TaskProgressed.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TaskProgressed.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string decisionId:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' reason:string|null
handfast.events.tasks.TaskFinished.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TaskFinished.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string decisionId:string state:'TASK_STATE_SUBMITTED'|'TASK_STATE_WORKING'|'TASK_STATE_INPUT_REQUIRED'|'TASK_STATE_AUTH_REQUIRED'|'TASK_STATE_COMPLETED'|'TASK_STATE_FAILED'|'TASK_STATE_CANCELED'|'TASK_STATE_REJECTED' reason:string|null approvedAt?:string
handfast.events.tasks.PushConfigured.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.PushConfigured.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string caller:string callee:string via?:string|null workload?:string userIssuer?:string slot:integer dialect:'1.0'|'0.3'|'rfc-0005' isLive:boolean
handfast.events.tasks.PushEnded.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.PushEnded.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string slot:integer reason:'delivered'|'deleted'|'access_ended'|'attempts_exhausted'
handfast.events.tasks.TaskErased.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TaskErased.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: taskId:string connectionId:string line?:string
handfast.events.tasks.TasksRead.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.TasksRead.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string caller:string callee:string method:'GetTask'|'ListTasks'|'SubscribeToTask'|'CancelTask'|'SendMessage'|'SendStreamingMessage'|'CreateTaskPushNotificationConfig'|'ListTaskPushNotificationConfigs' count:integer since:string taskIds:string[] unnamed?:integer
handfast.events.tasks.ReadsErased.v1:
  gives: specversion:'1.0' id:string source:'/handfast/tasks' type:'handfast.tasks.ReadsErased.v1' subject:string time:string sequence:string actor?:string contentdigest?:string dataomitted?:boolean data?:object
  gives data: connectionId:string positions:integer[]
