/** The few parts of an Office Open XML workbook that a model needs. */
import { strToU8, zipSync } from 'fflate';

/** Each style's number format, font and fill, by their places in `STYLE_SHEET`, and its alignment. */
const STYLES = {
  plain: [0, 0, 0],
  text: [49, 0, 0],
  title: [0, 1, 0],
  note: [0, 2, 0],
  heading: [49, 1, 2, 'center'],
  check: [0, 0, 0, 'center'],
  input: [0, 0, 3],
  dateInput: [22, 0, 3],
  /** As text, so that a name such as 1-2 or =A stays as it is typed. */
  textInput: [49, 0, 3, 'center'],
  dateNote: [22, 2, 0],
  output: [0, 1, 4],
};
export type Style = keyof typeof STYLES;

export interface Cell {
  /** With a formula, its stored result, which shows until the workbook is recalculated. */
  readonly value?: string | number;
  readonly formula?: string;
  readonly style?: Style;
}

export interface Worksheet {
  readonly name: string;
  readonly rows: readonly (readonly (Cell | undefined)[])[];
  /** Of the first columns. `style` is that of their empty cells. */
  readonly columns?: readonly { readonly width: number; readonly style?: Style }[];
  /** How many rows stay in view. */
  readonly frozen?: number;
  /** Ranges whose cells must each be one of a list of others. */
  readonly choices?: readonly { readonly cells: string; readonly from: string }[];
}

/** Excel's limits. */
export const [MOST_COLUMNS, MOST_ROWS, LONGEST_FORMULA, LONGEST_TEXT] = [16_384, 1_048_576, 8192, 32_767];

/** From 0: A, B, … Z, AA. */
export const columnName = (index: number): string =>
  (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

const escaped = (text: string) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
/** XML cannot hold most control characters, so the format has escapes of its own. */
const textOf = (text: string) =>
  escaped(text.slice(0, LONGEST_TEXT)).replace(
    /(?![\t\n\x7f-\x9f])[\p{Cc}\ufffe\uffff]|_(?=x[\da-f]{4}_)/giu,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

const SCHEMAS = 'http://schemas.openxmlformats.org';
const [MAIN, RELATIONS] = [`${SCHEMAS}/spreadsheetml/2006/main`, `${SCHEMAS}/officeDocument/2006/relationships`];

function tag(name: string, attributes: Record<string, string | number | undefined>, ...content: string[]): string {
  const given = Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : ` ${key}="${value}"`));
  return `<${name}${given.join('')}>${content.join('')}</${name}>`;
}

const font = (style: string) => `<font>${style}<sz val="11"/><name val="Calibri"/></font>`;
const fill = (colour: string) =>
  `<fill><patternFill patternType="solid"><fgColor rgb="FF${colour}"/></patternFill></fill>`;
const format = ([numFmtId, fontId, fillId, horizontal]: (number | string)[]) =>
  tag(
    'xf',
    {
      numFmtId,
      fontId,
      fillId,
      borderId: 0,
      xfId: 0,
      applyNumberFormat: 1,
      applyFont: 1,
      applyFill: 1,
      applyAlignment: 1,
    },
    tag('alignment', { horizontal }),
  );
const STYLE_SHEET = tag(
  'styleSheet',
  { xmlns: MAIN },
  tag('fonts', {}, font(''), font('<b/>'), font('<color rgb="FF666666"/>')),
  tag(
    'fills',
    {},
    // Excel reserves the first two.
    ...['none', 'gray125'].map((patternType) => tag('fill', {}, tag('patternFill', { patternType }))),
    ...['D9D9D9', 'FFF2CC', 'E2EFDA'].map(fill),
  ),
  '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
  tag('cellXfs', {}, ...Object.values(STYLES).map(format)),
  '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
);
const styleNumber = (style?: Style) => style && Object.keys(STYLES).indexOf(style);

export function cellXml({ value, formula, style }: Cell, r: string): string {
  const s = styleNumber(style);
  const isText = typeof value === 'string';
  if (isText && formula === undefined)
    return tag('c', { r, s, t: 'inlineStr' }, `<is><t xml:space="preserve">${textOf(value)}</t></is>`);
  const stored = value === undefined ? '' : `<v>${isText ? textOf(value) : value}</v>`;
  return tag('c', { r, s, t: isText ? 'str' : undefined }, formula ? `<f>${escaped(formula)}</f>` : '', stored);
}

function sheetXml({ rows, columns = [], frozen, choices = [] }: Worksheet): string {
  const pane = { ySplit: frozen, topLeftCell: `A${(frozen ?? 0) + 1}`, activePane: 'bottomLeft', state: 'frozen' };
  const widths = columns.map(({ width, style }, i) =>
    tag('col', { min: i + 1, max: i + 1, width, customWidth: 1, style: styleNumber(style) }),
  );
  const lines = rows.map((cells, i) =>
    tag('row', { r: i + 1 }, cells.map((cell, j) => (cell ? cellXml(cell, `${columnName(j)}${i + 1}`) : '')).join('')),
  );
  const lists = choices.map(({ cells: sqref, from }) =>
    tag('dataValidation', { type: 'list', allowBlank: 1, showErrorMessage: 1, sqref }, tag('formula1', {}, from)),
  );
  return tag(
    'worksheet',
    { xmlns: MAIN },
    frozen ? tag('sheetViews', {}, tag('sheetView', { workbookViewId: 0 }, tag('pane', pane))) : '',
    widths.length > 0 ? tag('cols', {}, ...widths) : '',
    tag('sheetData', {}, lines.join('')),
    lists.length > 0 ? tag('dataValidations', {}, ...lists) : '',
  );
}

const relations = (targets: readonly (readonly [type: string, target: string])[]) =>
  tag(
    'Relationships',
    { xmlns: `${SCHEMAS}/package/2006/relationships` },
    ...targets.map(([type, Target], i) =>
      tag('Relationship', { Id: `rId${i + 1}`, Type: `${RELATIONS}/${type}`, Target }),
    ),
  );

export function workbookOf(sheets: readonly Worksheet[]): Uint8Array<ArrayBuffer> {
  const parts = [
    ...sheets.map((sheet, i) => ['worksheet', `worksheets/sheet${i + 1}.xml`, sheetXml(sheet)] as const),
    ['styles', 'styles.xml', STYLE_SHEET] as const,
  ];
  const override = (type: string, path: string) =>
    tag('Override', {
      PartName: `/xl/${path}`,
      ContentType: `application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml`,
    });
  const files = {
    '[Content_Types].xml': tag(
      'Types',
      { xmlns: `${SCHEMAS}/package/2006/content-types` },
      tag('Default', { Extension: 'rels', ContentType: 'application/vnd.openxmlformats-package.relationships+xml' }),
      tag('Default', { Extension: 'xml', ContentType: 'application/xml' }),
      override('sheet.main', 'workbook.xml'),
      ...parts.map(([type, path]) => override(type, path)),
    ),
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': tag(
      'workbook',
      { xmlns: MAIN, 'xmlns:r': RELATIONS },
      '<bookViews><workbookView/></bookViews>',
      tag('sheets', {}, ...sheets.map(({ name }, i) => tag('sheet', { name, sheetId: i + 1, 'r:id': `rId${i + 1}` }))),
      tag('calcPr', { fullCalcOnLoad: 1 }),
    ),
    'xl/_rels/workbook.xml.rels': relations(parts.map(([type, path]) => [type, path])),
    ...Object.fromEntries(parts.map(([, path, xml]) => [`xl/${path}`, xml])),
  };
  const declared = (xml: string) => strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`);
  const entries = Object.entries(files).map(([path, xml]) => [path, declared(xml)]);
  // A fixed date, so that one model always gives the same bytes.
  return zipSync(Object.fromEntries(entries), { mtime: '2000-01-01T00:00' }) as Uint8Array<ArrayBuffer>;
}
