/** Dates and times, as a spreadsheet counts them, so that a date and its serial number agree: days since 1899-12-30. */
export type DateOrder = 'dmy' | 'mdy';

export const DAY = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const CLOCK = String.raw`(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?([AP])M)?(?: ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?))?`;
const TIME = new RegExp(`^${CLOCK}$`, 'i');
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[T ](.+))?$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:,? (.+))?$/;
const DAY_MONTH = /^(?<day>\d\d?)[- ](?<month>[a-z]{3,9})\.?[- ](?<year>\d{4})(?:,? (?<time>.+))?$/i;
const MONTH_DAY = /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})(?:,? (?<time>.+))?$/i;

/** Milliseconds since 1970 and a fraction of one, which are added last so that it is not rounded away. */
export const daysOfTime = (time: number, fraction = 0): number => (time - DAY_ZERO + fraction) / DAY;
export const daysOf = (date: Date): number => daysOfTime(date.getTime());
export const dateOf = (days: number): Date => new Date(DAY_ZERO + Math.round(days * DAY));

function millisecondsOf(time: string): number {
  const parts = TIME.exec(time);
  if (!parts || Number(parts[1]) > 24) return Number.NaN;
  const [, hour, minute, second = '0', half, sign, zoneHours = 0, zoneMinutes = 0] = parts;
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hour);
  const zone = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return 60_000 * (60 * hours + Number(minute) - zone) + Math.round(1e6 * Number(second.replace(',', '.'))) / 1000;
}

function daysAt(year: string, month: string | number, day: string, time?: string): number {
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  // Date would turn 30 February into March.
  if (date.getUTCMonth() !== Number(month) - 1) return Number.NaN;
  return (date.getTime() - DAY_ZERO + (time ? millisecondsOf(time) : 0)) / DAY;
}

/** NaN if the text is no date or time, or is the likes of 01/02/2024 and there is no order. */
export function readDate(text: string, order?: DateOrder): number {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return daysAt(iso[1], iso[3], iso[4], iso[5]);
  const spelled = (DAY_MONTH.exec(text) ?? MONTH_DAY.exec(text))?.groups;
  if (spelled) {
    const month = 1 + MONTHS.findIndex((name) => name.startsWith(spelled.month.toLowerCase()));
    return daysAt(spelled.year, month, spelled.day, spelled.time);
  }
  const local = YEAR_LAST.exec(text);
  // 1:10 is as likely a ratio as a time.
  if (!local) return /^\d:\d\d$/.test(text) ? Number.NaN : millisecondsOf(text) / DAY;
  const [, first, , second, year, time] = local;
  if (!order && Number(first) !== Number(second)) return Number.NaN;
  return order === 'mdy' ? daysAt(year, first, second, time) : daysAt(year, second, first, time);
}

/** The order that a date proves, or "either". Nothing for other text. */
export function orderShownBy(text: string): DateOrder | 'either' | undefined {
  const parts = YEAR_LAST.exec(text);
  if (!parts) return undefined;
  if (Number(parts[3]) > 12) return 'mdy';
  return Number(parts[1]) > 12 || parts[2] === '.' ? 'dmy' : 'either';
}
