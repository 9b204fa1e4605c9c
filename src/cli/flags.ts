import { type Command, Option as Flag } from 'commander';
import { flagOf, type OptionSet } from '../options/option.ts';

/** Gives a command a flag for each option, under a heading in its help. */
export function addFlags(command: Command, options: OptionSet, heading = 'Options:'): Command {
  for (const [name, { help, argument, off }] of Object.entries(options)) {
    const flag = new Flag(argument ? `${flagOf(name)} <${argument.name}>` : flagOf(name), help).helpGroup(heading);
    command.addOption(argument ? flag.argParser(argument.read) : flag);
    if (off) command.addOption(new Flag(flagOf(name).replace('--', '--no-'), off).helpGroup(heading));
  }
  return command;
}
