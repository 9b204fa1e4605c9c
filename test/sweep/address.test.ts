import { expect, test } from 'vitest';
import { parseAddress } from '../../src/node/sweep/server.ts';

test.each([
  [' redis://:a%2Fb@localhost\n', { host: 'localhost', port: 6379, db: 0, password: 'a/b', tls: undefined }],
  ['REDISS://me:pw@[::1]:7000/2', { host: '::1', port: 7000, db: 2, username: 'me', password: 'pw', tls: {} }],
])('the connection is made from the checked parts of %j', (address, options) =>
  expect(parseAddress(address).options).toMatchObject(options),
);
