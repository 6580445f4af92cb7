import { mount } from './ui/mount.tsx';
import './shell/console.css';
import { queries } from './api/client.ts';
import { App } from './shell/app.tsx';

mount(queries, <App />);
