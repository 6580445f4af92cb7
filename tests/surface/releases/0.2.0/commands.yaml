handfast:
  arguments: ""
  needs: ""
  flags: --version --json -h --help
handfast up:
  arguments: ""
  needs: ""
  flags: --data= --port= --admin-port= --demo
handfast serve:
  arguments: 1 1...
  needs: "1"
  flags: ""
handfast init:
  arguments: ""
  needs: ""
  flags: --out=
handfast migrate:
  arguments: ""
  needs: ""
  flags: ""
handfast provision:
  arguments: ""
  needs: ""
  flags: --out= --postgres= --nats=
handfast doctor:
  arguments: 1 1...
  needs: ""
  flags: ""
handfast apply:
  arguments: ""
  needs: ""
  flags: -f= --file= --dry-run --prune --reinstate --owner=
handfast agent:
  arguments: ""
  needs: ""
  flags: ""
handfast agent add:
  arguments: "1"
  needs: "1"
  flags: --upstream= --webhook= --worker --endpoint= --credential-file= --credential-header= --oauth-token-url= --oauth-client-id= --oauth-scope= --ca-file= --cert-file= --key-file= --forward-header= --idempotent --enforces-actions --honours= --owner= --label= --disclosure= --owner-key= --agent-key=
handfast agent list:
  arguments: ""
  needs: ""
  flags: --name= --owner= --label= --health= --limit= --cursor=
handfast agent show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast agent label:
  arguments: 1 2 2...
  needs: 1 2
  flags: ""
handfast agent observe:
  arguments: "1"
  needs: "1"
  flags: --for= --from= --per-minute= --off
handfast agent refresh:
  arguments: "1"
  needs: "1"
  flags: --upstream= --webhook= --worker --endpoint= --credential-file= --credential-header= --oauth-token-url= --oauth-client-id= --oauth-scope= --ca-file= --cert-file= --key-file= --forward-header= --idempotent --enforces-actions --honours= --no-endpoint --no-credential-file --no-oauth-token-url --no-oauth-scope --no-ca-file --no-cert-file --no-forward-header --disclosure= --no-idempotent --no-enforces-actions --no-honours --dry-run
handfast runtime:
  arguments: ""
  needs: ""
  flags: ""
handfast runtime list:
  arguments: ""
  needs: ""
  flags: --kind= --status= --limit= --cursor=
handfast runtime show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast registry:
  arguments: ""
  needs: ""
  flags: ""
handfast registry publish:
  arguments: "1"
  needs: "1"
  flags: --file= --agent= --disclosure= --tenant= --grantee= --digest= --jcs --status=
handfast registry unpublish:
  arguments: "1"
  needs: "1"
  flags: ""
handfast registry diff:
  arguments: 1 2
  needs: 1 2
  flags: ""
handfast registry list:
  arguments: ""
  needs: ""
  flags: --skill= --capability= --protocol-version= --namespace= --disclosure= --limit= --cursor=
handfast registry search:
  arguments: "1"
  needs: ""
  flags: --skill= --capability= --protocol-version= --namespace= --disclosure= --status= --limit= --cursor=
handfast registry show:
  arguments: "1"
  needs: "1"
  flags: --at=
handfast registry history:
  arguments: "1"
  needs: "1"
  flags: --limit= --cursor=
handfast registry events:
  arguments: "1"
  needs: ""
  flags: --after= --limit=
handfast registry suspend:
  arguments: "1"
  needs: "1"
  flags: --reason= --basis= --effect=
handfast registry restore:
  arguments: "1"
  needs: "1"
  flags: --reason= --basis= --effect=
handfast registry revoke:
  arguments: "1"
  needs: "1"
  flags: --reason= --basis= --effect=
handfast registry retire:
  arguments: "1"
  needs: "1"
  flags: --reason= --basis= --effect=
handfast registry set-status:
  arguments: 1 2
  needs: 1 2
  flags: --reason= --basis= --effect= --restriction= --successor=
handfast registry transfer:
  arguments: "1"
  needs: "1"
  flags: --to= --novate
handfast key:
  arguments: ""
  needs: ""
  flags: ""
handfast key create:
  arguments: ""
  needs: ""
  flags: --out=
handfast key show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast key list:
  arguments: "1"
  needs: "1"
  flags: ""
handfast key sign:
  arguments: "1"
  needs: "1"
  flags: --key= --expires=
handfast key rotate:
  arguments: "1"
  needs: ""
  flags: --owner= --dry-run --old-key= --gateway --all --compromised --overlap= --key= --to-gateway
handfast key rewrap:
  arguments: ""
  needs: ""
  flags: --new-key
handfast agreement:
  arguments: ""
  needs: ""
  flags: ""
handfast agreement set:
  arguments: "1"
  needs: "1"
  flags: --agents= --agent-name= --agent-label= --peers= --peer-name= --peer-label= --scope= --policy= --obligation= --require-dpop --purpose= --expires=
handfast agreement list:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast agreement suggest:
  arguments: ""
  needs: ""
  flags: --from=
handfast agreement show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast agreement remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast can-call:
  arguments: ""
  needs: ""
  flags: --from= --to=
handfast issuer:
  arguments: ""
  needs: ""
  flags: ""
handfast issuer set:
  arguments: "1"
  needs: "1"
  flags: --issuer= --audience= --for= --jwks-file= --jwks-url= --ca-file= --bearer-file= --owner= --groups-claim= --no-jwks-file --no-jwks-url --no-ca-file --no-bearer-file --no-owner
handfast issuer list:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast issuer show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast issuer remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast identity:
  arguments: ""
  needs: ""
  flags: ""
handfast identity add:
  arguments: "1"
  needs: "1"
  flags: --issuer= --subject=
handfast identity remove:
  arguments: "1"
  needs: "1"
  flags: --issuer= --subject=
handfast identity list:
  arguments: ""
  needs: ""
  flags: --agent= --issuer= --limit= --cursor=
handfast pair:
  arguments: ""
  needs: ""
  flags: ""
handfast pair propose:
  arguments: ""
  needs: ""
  flags: --agent= --peer= --send --scope= --policy= --obligation= --require-dpop --purpose= --expires= --key= -y --yes
handfast pair invite:
  arguments: "1"
  needs: "1"
  flags: --scope= --policy= --obligation= --require-dpop --purpose= --expires= --key= -y --yes
handfast pair renew:
  arguments: "1"
  needs: "1"
  flags: --scope= --policy= --obligation= --require-dpop --purpose= --expires= --key= -y --yes --overlap=
handfast pair complete:
  arguments: "1"
  needs: "1"
  flags: ""
handfast pair review:
  arguments: "1"
  needs: "1"
  flags: ""
handfast pair accept:
  arguments: "1"
  needs: "1"
  flags: --key= -y --yes --grant-back --scope= --policy= --obligation= --require-dpop --purpose= --expires=
handfast pair decline:
  arguments: "1"
  needs: "1"
  flags: --key=
handfast pair request:
  arguments: ""
  needs: ""
  flags: --peer= --agent= --key= --scope= --note=
handfast pair inbox:
  arguments: ""
  needs: ""
  flags: --agent= --kind= --limit= --cursor=
handfast pair dismiss:
  arguments: "1"
  needs: "1"
  flags: ""
handfast pair inspect:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection:
  arguments: ""
  needs: ""
  flags: ""
handfast connection list:
  arguments: ""
  needs: ""
  flags: --agent= --search= --agreement= --line= --status= --expiring= --limit= --cursor=
handfast connection show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection usage:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection token:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection invitation:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection reinstate:
  arguments: "1"
  needs: "1"
  flags: ""
handfast connection rotate:
  arguments: "1"
  needs: "1"
  flags: --overlap=
handfast connection renewal:
  arguments: 1 2
  needs: 1 2
  flags: --overlap=
handfast connection suspend:
  arguments: "1"
  needs: "1"
  flags: --key= --peer=
handfast connection resume:
  arguments: "1"
  needs: "1"
  flags: --key= --peer=
handfast connection revoke:
  arguments: "1"
  needs: "1"
  flags: --key= --peer=
handfast peer:
  arguments: ""
  needs: ""
  flags: ""
handfast peer add:
  arguments: "1"
  needs: "1"
  flags: --scope= --policy= --obligation= --require-dpop --purpose= --expires= --endpoint= --credential-file= --credential-header= --oauth-token-url= --oauth-client-id= --oauth-scope= --ca-file= --cert-file= --key-file= --forward-header= --no-endpoint --no-credential-file --no-oauth-token-url --no-oauth-scope --no-ca-file --no-cert-file --no-forward-header --agent=
handfast send:
  arguments: "1"
  needs: "1"
  flags: --from= --to= --task= --context= --transport= --no-wait
handfast probe:
  arguments: "1"
  needs: "1"
  flags: --resolver= --dns= --owner= --registrar= --revoked= --pair
handfast scope:
  arguments: ""
  needs: ""
  flags: ""
handfast scope list:
  arguments: ""
  needs: ""
  flags: --category= --limit= --cursor=
handfast scope show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast scope import:
  arguments: "1"
  needs: "1"
  flags: ""
handfast scope remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast policy:
  arguments: ""
  needs: ""
  flags: ""
handfast policy check:
  arguments: "1"
  needs: "1"
  flags: --guardrail --tests=
handfast policy diff:
  arguments: "1"
  needs: "1"
  flags: --kind= --replaces= --guards= --against= --connection= --agent= --from= --until= --limit=
handfast guardrail:
  arguments: ""
  needs: ""
  flags: ""
handfast guardrail set:
  arguments: 1 2
  needs: 1 2
  flags: --agent= --all-agents --observe --if-version=
handfast guardrail list:
  arguments: ""
  needs: ""
  flags: --agent= --limit= --cursor=
handfast guardrail show:
  arguments: 1 2
  needs: "1"
  flags: ""
handfast guardrail history:
  arguments: "1"
  needs: "1"
  flags: --limit= --cursor=
handfast guardrail remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast authority:
  arguments: ""
  needs: ""
  flags: ""
handfast authority grant:
  arguments: ""
  needs: ""
  flags: --principal= --agent= --action= --resource= --purpose= --jurisdiction= --prohibit= --per-transaction= --aggregate= --currency= --approval-above= --approver= --delegation= --delegate= --parent= --expires=
handfast authority list:
  arguments: ""
  needs: ""
  flags: --agent= --principal= --status= --limit= --cursor=
handfast authority show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast authority suspend:
  arguments: "1"
  needs: "1"
  flags: ""
handfast authority restore:
  arguments: "1"
  needs: "1"
  flags: ""
handfast authority revoke:
  arguments: "1"
  needs: "1"
  flags: ""
handfast authority evaluate:
  arguments: ""
  needs: ""
  flags: --agent= --principal= --action= --resource= --purpose= --jurisdiction= --amount= --currency= --extension=
handfast authority receipt:
  arguments: "1"
  needs: "1"
  flags: ""
handfast recognition:
  arguments: ""
  needs: ""
  flags: ""
handfast recognition add:
  arguments: "1"
  needs: "1"
  flags: --expires=
handfast recognition withdraw:
  arguments: "1"
  needs: "1"
  flags: ""
handfast recognition list:
  arguments: ""
  needs: ""
  flags: --status= --limit= --cursor=
handfast task:
  arguments: ""
  needs: ""
  flags: ""
handfast task list:
  arguments: ""
  needs: ""
  flags: --connection= --agent= --party= --state= --since= --limit= --cursor=
handfast task show:
  arguments: "1"
  needs: "1"
  flags: --why
handfast approval:
  arguments: ""
  needs: ""
  flags: ""
handfast approval list:
  arguments: ""
  needs: ""
  flags: --connection= --agent= --status= --limit= --cursor=
handfast approval show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast approval approve:
  arguments: "1"
  needs: "1"
  flags: ""
handfast approval refuse:
  arguments: "1"
  needs: "1"
  flags: ""
handfast notification:
  arguments: ""
  needs: ""
  flags: ""
handfast notification list:
  arguments: ""
  needs: ""
  flags: --connection= --agent= --limit= --cursor=
handfast freeze:
  arguments: ""
  needs: ""
  flags: --owner= --partner=
handfast unfreeze:
  arguments: ""
  needs: ""
  flags: --owner= --partner=
handfast freezes:
  arguments: ""
  needs: ""
  flags: ""
handfast channel:
  arguments: ""
  needs: ""
  flags: ""
handfast channel set:
  arguments: "1"
  needs: "1"
  flags: --url= --url-file= --format= --secret-file= --owner= --event=
handfast channel list:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast channel show:
  arguments: "1"
  needs: "1"
  flags: ""
handfast channel test:
  arguments: "1"
  needs: "1"
  flags: ""
handfast channel remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast tap:
  arguments: "1"
  needs: ""
  flags: --since=
handfast asyncapi:
  arguments: ""
  needs: ""
  flags: ""
handfast audit:
  arguments: ""
  needs: ""
  flags: ""
handfast audit list:
  arguments: ""
  needs: ""
  flags: --connection= --agent= --task= --actor= --with-bearers --source= --user= --kind= --decision= --observed --reason= --from= --until= --partial --limit= --cursor=
handfast audit explain:
  arguments: "1"
  needs: "1"
  flags: ""
handfast audit summary:
  arguments: ""
  needs: ""
  flags: --from= --until= --by=
handfast audit export:
  arguments: ""
  needs: ""
  flags: --out= --connection= --from= --until= --since= --format=
handfast audit verify:
  arguments: 1 1...
  needs: "1"
  flags: --key= --since= --witness= --format=
handfast audit reapply:
  arguments: 1 1...
  needs: "1"
  flags: --key= --since= --witness=
handfast audit replay:
  arguments: 1 1...
  needs: "1"
  flags: --key= --since= --witness=
handfast audit archive:
  arguments: ""
  needs: ""
  flags: --before= --out= --with-inputs
handfast audit archives:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast audit key:
  arguments: ""
  needs: ""
  flags: ""
handfast audit rotate-key:
  arguments: ""
  needs: ""
  flags: ""
handfast audit checkpoint:
  arguments: ""
  needs: ""
  flags: --witnessed
handfast audit receipt:
  arguments: "1"
  needs: "1"
  flags: ""
handfast audit new-origin:
  arguments: ""
  needs: ""
  flags: --yes
handfast audit erase:
  arguments: ""
  needs: ""
  flags: --task= --connection= --user= --before= --yes
handfast audit hold:
  arguments: ""
  needs: ""
  flags: ""
handfast audit hold place:
  arguments: ""
  needs: ""
  flags: --connection= --reason=
handfast audit hold release:
  arguments: "1"
  needs: "1"
  flags: ""
handfast audit hold list:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast rebuild:
  arguments: 1 1...
  needs: ""
  flags: --check
handfast witness:
  arguments: ""
  needs: ""
  flags: ""
handfast witness key:
  arguments: ""
  needs: ""
  flags: ""
handfast witness rotate-key:
  arguments: ""
  needs: ""
  flags: ""
handfast witness list:
  arguments: ""
  needs: ""
  flags: ""
handfast witness add:
  arguments: "1"
  needs: "1"
  flags: --key=
handfast witness remove:
  arguments: "1"
  needs: "1"
  flags: ""
handfast witness logs:
  arguments: ""
  needs: ""
  flags: ""
handfast witness watch:
  arguments: "1"
  needs: "1"
  flags: --key=
handfast witness unwatch:
  arguments: "1"
  needs: "1"
  flags: ""
handfast witness evidence:
  arguments: "1"
  needs: "1"
  flags: ""
handfast witness verify:
  arguments: "1"
  needs: "1"
  flags: --key=
handfast console:
  arguments: ""
  needs: ""
  flags: --role= --owner=
handfast session:
  arguments: ""
  needs: ""
  flags: ""
handfast session list:
  arguments: ""
  needs: ""
  flags: --limit= --cursor=
handfast session revoke:
  arguments: "1"
  needs: "1"
  flags: ""
handfast api-key:
  arguments: ""
  needs: ""
  flags: ""
handfast api-key create:
  arguments: ""
  needs: ""
  flags: --role= --tenant= --owner= --agent= --label= --expires=
handfast api-key list:
  arguments: ""
  needs: ""
  flags: --status= --limit= --cursor=
handfast api-key revoke:
  arguments: "1"
  needs: "1"
  flags: ""
