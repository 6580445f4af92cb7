Answer:
  is: type
  members: state text result parts
ArpAuditResult:
  is: type
  members: valid entriesSeen firstBreakAt error
ArpRequest:
  is: type
  members: id type from to thid created_time body
AuthorityInput:
  is: type
  members: profile agent_status authority_envelope request
AuthorityResult:
  is: type
  members: decision reason_codes conditions
CallError:
  is: function type
  members: status reason name message stack cause
CallOptions:
  is: type
  members: signal transport
CallResult:
  is: type
  members: response denial task
Caller:
  is: type
  members: send follow cancel baseUrlOf
CallerOptions:
  is: type
  members: baseUrl key exactNumbers
CardVerdict:
  is: type
  members: ok kid covered reason
ConnectionToken:
  is: type
  members: connection_id issuer subject audience purpose cedar_policies obligations scope_catalog_version expires sigs replaces
ExactNumber:
  is: function type
  members: toString
Handler:
  is: type
  arguments: 1 2
  needs: 1 1.id 1.type 1.from 1.to 1.thid 1.created_time 1.body 2 2.signal 2.progress 2.caller 2.agent 2.connectionId 2.action 2.obligations 2.expiresAt
Receipt:
  is: type
  members: record index proof checkpoint others
ReceiptVerdict:
  is: type
  members: valid record witnessed error
ResolveDid:
  is: type
  arguments: "1"
  needs: "1"
Statement:
  is: type
  members: caller agent connectionId user action obligations expiresAt observed
StatementOptions:
  is: type
  members: gateway agent acceptObserved now
StatementVerdict:
  is: type
  members: ok caller agent connectionId user action obligations expiresAt observed reason
Verdict:
  is: type
  members: ok reason
VerifyOptions:
  is: type
  members: resolveDid now
WorkContext:
  is: type
  members: signal progress caller agent connectionId user action obligations expiresAt observed
WorkerOptions:
  is: type
  members: gateway key concurrency signal onError exactNumbers
createCaller:
  is: function
  arguments: "1"
  needs: 1 1.baseUrl 1.key
evaluateAuthority:
  is: function
  arguments: "1"
  needs: 1 1.profile 1.request
runWorker:
  is: function
  arguments: 1 2
  needs: 1 1.gateway 1.key 2
verifyArpAuditChain:
  is: function
  arguments: "1"
  needs: "1"
verifyCard:
  is: function
  arguments: 1 2
  needs: 1 2
verifyConnectionToken:
  is: function
  arguments: 1 2
  needs: 1 2 2.resolveDid
verifyReceipt:
  is: function
  arguments: 1 2 3
  needs: 1 2
verifyRecord:
  is: function
  arguments: 1 2
  needs: 1 2 2.keys
verifyStatement:
  is: function
  arguments: 1 2
  needs: 1 2 2.gateway 2.agent
