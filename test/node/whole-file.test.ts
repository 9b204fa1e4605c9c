import * as fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { addFile, identityAt, replaceFile } from '../../src/node/whole-file.ts';
import { workspace } from '../support/cli.ts';

vi.mock('node:fs', { spy: true });
afterEach(() => vi.resetAllMocks());
const refusal = (code, errno) => () => {
  throw Object.assign(new Error(code), { code, errno });
};

test('a rename that a virus scanner holds up is tried again', () => {
  const { path, read, folder } = workspace({ m: 'old' });
  fs.renameSync.mockImplementationOnce(refusal('EPERM', -1)).mockImplementationOnce(refusal('EBUSY', -16));
  replaceFile(path('m'), 'new');
  expect(fs.readdirSync(folder).map(read)).toEqual(['new']);
});

test.each([
  ['replaced', (file) => replaceFile(file, 'new')],
  ['set aside', (file) => addFile(file, 'new', identityAt(file))],
])('if the old file cannot be %s, both stay, and the error names the new one', (_, save) => {
  const { path, read, folder } = workspace({ m: 'old' });
  fs.renameSync.mockImplementation(refusal('EIO', -5));
  expect(() => save(path('m'))).toThrow(/Cannot write .*The finished file is kept as .*m\.\w+\.part/);
  expect(fs.readdirSync(folder).map(read)).toEqual(['old', 'new']);
});

test('a disk with no links still loses no file', () => {
  const { path, read, folder } = workspace({ 'm.json': 'theirs' });
  fs.linkSync.mockImplementation(refusal('EPERM', -1));
  expect(addFile(path('m.json'), 'ours', undefined)).toEqual({ file: path('m.1.json') });
  expect(fs.readdirSync(folder).map(read)).toEqual(['ours', 'theirs']);
});
