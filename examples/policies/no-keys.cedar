// A guardrail: nobody may send an agent a private key or a file.
forbid (principal, action, resource)
when { context.call.text like "*PRIVATE KEY*" };

forbid (principal, action, resource)
when { context.call.kinds.contains("file") };
