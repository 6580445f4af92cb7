import '@mantine/core/styles.css';
import './styles.css';
import { createTheme, MantineProvider } from '@mantine/core';
import { type QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Boundary } from './boundary.tsx';

const theme = createTheme({
  primaryColor: 'pine',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: '-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, Arial, sans-serif',
  fontFamilyMonospace: 'ui-monospace, Menlo, Consolas, "Liberation Mono", monospace',
  // prettier-ignore
  colors: {
    pine: ['#e6f5f1', '#cdeae2', '#a1d9cb', '#67cdb8', '#45b39c', '#2a9882', '#1a8470', '#11705f', '#0d5c4e', '#09483d'],
    dark: ['#e5e9e7', '#c2c9c6', '#9ca6a2', '#7b8581', '#3a413f', '#2b312f', '#212625', '#1a1e1d', '#151817', '#121514'],
    red: ['#fceae7', '#f9d5d0', '#f4b1a8', '#f79a8f', '#e2705d', '#d9604c', '#c9453a', '#b0302a', '#962722', '#7a1f1b'],
  },
  components: {
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ['label', 'input', 'description', 'error'] },
    },
    TextInput: { defaultProps: { autoComplete: 'off', spellCheck: false, withAsterisk: false } },
    Textarea: { defaultProps: { withAsterisk: false } },
    Autocomplete: { defaultProps: { spellCheck: false, withAsterisk: false } },
    Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' }, padding: 'lg' } },
  },
});

export function mount(queries: QueryClient, application: ReactNode): void {
  const nonce = document.getElementById('setup')?.nonce ?? '';
  // The library that locks scrolling behind a dialog looks for the nonce under this name.
  Object.assign(globalThis, { __webpack_nonce__: nonce });

  createRoot(document.getElementById('root') as HTMLElement).render(
    <MantineProvider theme={theme} defaultColorScheme="auto" getStyleNonce={() => nonce}>
      <QueryClientProvider client={queries}>
        <Boundary>{application}</Boundary>
      </QueryClientProvider>
    </MantineProvider>,
  );
}
