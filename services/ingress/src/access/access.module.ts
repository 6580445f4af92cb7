import { Module } from '@nestjs/common';
import { Cookies } from './cookies.ts';
import { Principals } from './principals.ts';

@Module({ providers: [Cookies, Principals], exports: [Cookies, Principals] })
export class AccessModule {}
