import { type GridRow, isBlank, type Profile, textOf } from './profile.ts';

const PREFIXED =
  '[pnuµμmcdhkMGT]?(m|g|s|A|K|mol|Hz|N|Pa|J|W|Wh|Ah|V|VA|C|F|H|S|T|Ω|[Oo]hms?|[lL]|bar|eV|rad|B|Nm|M|cal)';
const OTHERS =
  `h hr hrs hour min sec second day d week month year yr y in inch inches ft feet yd mi mile lb lbf oz t ton psi atm
  torr mmhg rpm mph kph mpg hp deg degree degc degf celsius kelvin ppm ppb pct percent db volt amp watt meter metre gram
  kilogram liter litre usd eur gbp count unit none unitless dimensionless au a.u. text
  float double real int integer numeric number string`.split(/\s+/);
const SYMBOL = new RegExp(`^${PREFIXED}(\\^?-?[1-4]|[²³])?$`);

const isUnit = (text: string): boolean =>
  /^([[(<{].*[\])>}]|[-=–—_]+|[%‰$€£]|°.?)$/.test(text) ||
  text
    .replace(/^1\//, '')
    .split(/[/·* ]/)
    .every(
      (part) =>
        SYMBOL.test(part) ||
        OTHERS.includes(part.toLowerCase().replace(/s?[23²³]?$/, '')) ||
        OTHERS.includes(part.toLowerCase()),
    );

/** Whether a row under the header gives units, or rules the header off, and so is not data. */
export function isUnitsRow(profile: Profile, row: GridRow): boolean {
  if (profile.count(row).words === 0 || profile.recurrences(row).some(Boolean)) return false;
  const texts = [...profile.numeric]
    .filter((index) => !isBlank(row.cells[index]))
    .map((index) => textOf(row.cells[index]));
  // 1 is the unit of a ratio. Any other number makes this a row of data.
  const hasData = profile.count(row).numbers > texts.filter((text) => text === '1').length;
  return !hasData && 2 * texts.filter(isUnit).length >= texts.length && (!texts.includes('1') || texts.length > 2);
}
