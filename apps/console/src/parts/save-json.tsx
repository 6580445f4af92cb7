import { stringifyJson } from '@handfast/json/exact-numbers';
import { Button, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** Saves as a file something that the page already has. */
export function SaveJson({
  file,
  value,
  ...button
}: ButtonProps & { file: string; value: unknown }): ReactNode {
  const href = `data:application/json,${encodeURIComponent(`${stringifyJson(value, 2)}\n`)}`;
  return <Button component="a" variant="default" href={href} download={file} {...button} />;
}
