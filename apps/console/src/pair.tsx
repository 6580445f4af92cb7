import { mount } from './ui/mount.tsx';
import { AgentPage } from './public/agent-page.tsx';
import { InvitationPage } from './public/invitation-page.tsx';
import { RequestPage } from './public/request-page.tsx';
import { createQueries } from './ui/http.ts';

const [, page] = location.pathname.split('/').filter(Boolean);

mount(
  createQueries(),
  page === 'accept' ? <InvitationPage /> : page === 'requests' ? <RequestPage /> : <AgentPage />,
);
