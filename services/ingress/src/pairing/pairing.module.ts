import { Module } from '@nestjs/common';
import { PairController } from './pair.controller.ts';

@Module({ controllers: [PairController] })
export class PairingModule {}
