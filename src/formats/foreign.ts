/** Formats that are known and not read. Each is refused by its name, with a way to a table. */
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signs of binary files hold them
import { InputError } from '../core/errors.ts';
import { type ByteSource, HEAD } from './bytes.ts';

type Format = readonly [sign: RegExp, name: string, wayOut: string];

const withPandas = (reading: string) => `Convert it with pandas: ${reading}.to_csv('table.csv', index=False).`;
const UNPACK = 'Unpack it first. Only gzip is unpacked on the way.';
const AS_XLSX = 'Save it as .xlsx or CSV.';
const EXPORT = 'Export its table as CSV.';
const NO_PICTURES = 'Give the numbers as a table, such as CSV. For images to learn from, see docs/images.md.';

/** Signs are matched against the first bytes, as Latin-1. None may be the likely start of a header. */
const BY_START: readonly Format[] = [
  [
    /^(MATLAB \d\.\d MAT-file|.\0{3}.{8}[\0\x01]\0{3}.\0{3}[a-zA-Z]\w*\0)/s,
    'a MATLAB .mat file',
    "In MATLAB, load it and write one row for each example: writematrix([x' t'], 'table.csv') for fitnet's x and t, or writetable for a table.",
  ],
  [/^\xd0\xcf\x11\xe0/, 'an old or password-protected Excel file', 'Save it as plain .xlsx or as CSV.'],
  [/^\x89HDF\r\n/, 'an HDF5 or NetCDF-4 file', withPandas("DataFrame(h5py.File(FILE)['NAME'][()])")],
  [/^CDF[\x01-\x05]/, 'a NetCDF file', withPandas('xarray.open_dataset(FILE).to_dataframe().reset_index()')],
  [/^(ARROW1|FEA1.{0,8})\0/s, 'an Arrow or Feather file', withPandas('read_feather(FILE)')],
  [/^ORC.{0,8}\0/s, 'an ORC file', withPandas('read_orc(FILE)')],
  [/^Obj.{2,12}avro\./s, 'an Avro file', EXPORT],
  [/^\x80[\x02-\x05]/, 'a Python pickle', withPandas('read_pickle(FILE)')],
  [/^\$FL[23]/, 'an SPSS file', withPandas('read_spss(FILE)')],
  [/^(<stata_dta>|[n-s][\x01\x02]\x01\0)/, 'a Stata file', withPandas('read_stata(FILE)')],
  [/^(\0{12}\xc2\xea\x81|HEADER RECORD\*{7})/, 'a SAS file', withPandas('read_sas(FILE)')],
  [
    /^(RD[XA]\d\n|X\n\0\0\0)/,
    'an R data file',
    "In R, load it and use write.csv(table, 'table.csv', row.names = FALSE).",
  ],
  [/^SQLite format 3\0/, 'an SQLite database', 'Export a table: sqlite3 -header -csv FILE "select * from NAME".'],
  [/^TDS[mh].{0,3}\0/s, 'a LabVIEW TDMS file', withPandas('nptdms.TdmsFile(FILE).as_dataframe()')],
  [/^MDF {5}\d\.\d/, 'an ASAM MDF file', withPandas('asammdf.MDF(FILE).to_dataframe().reset_index()')],
  [/^SIMPLE {2}= +T/, 'a FITS file', withPandas('astropy.table.Table.read(FILE).to_pandas()')],
  [/^root\0/, 'a ROOT file', EXPORT],
  [/^RIFF.{4}WAVE/s, 'a WAV recording', withPandas('DataFrame(scipy.io.wavfile.read(FILE)[1])')],
  [
    /^(T\0i\0t\0l\0e\0:|Title:.*\nPlotname:.*\nFlags:)/s,
    'a SPICE raw file',
    'Plot its traces, and export them as text.',
  ],
  [
    /^Freq\.\t.*\r?\n(Step .*\r?\n)?[\d.e+-]+\t\(?[\d.e+-]+(dB)?,-?\d\.\d/,
    'an LTspice AC export',
    'Its cells are complex numbers. Give the two parts of each a column of their own, with no brackets or units, and save that as CSV.',
  ],
  [
    // A time of day, such as 6:30, is no pair.
    /^(#.*\n)*[+-]?[\d.,]+([ \t]+(qid:\d+|\d+:[0-5]\d))*[ \t]+\d+:(?![0-5]\d(?![.\d]))[-\d.]/,
    'a LIBSVM file of index:value pairs',
    'Write it as CSV, with a column for each index. scikit-learn reads it with load_svmlight_file.',
  ],
  [/^@data\s+\{\d+ /im, 'a sparse ARFF file', "Save it as CSV, or apply Weka's SparseToNonSparse filter."],
  [/^\x89PNG/, 'a PNG picture', NO_PICTURES],
  [/^\xff\xd8\xff/, 'a JPEG picture', NO_PICTURES],
  [/^GIF8[79]a/, 'a GIF picture', NO_PICTURES],
  [/^BM.{4}\0{4}/s, 'a BMP picture', NO_PICTURES],
  [/^(II\*\0|MM\0\*)/, 'a TIFF picture', NO_PICTURES],
  [/^RIFF.{4}WEBP/s, 'a WebP picture', NO_PICTURES],
  [/^\0\0\0.ftyp/s, 'a HEIC or AVIF picture, or a video', NO_PICTURES],
  [/^(\xef\xbb\xbf)?\s*(<\?xml.*)?<svg\b/s, 'an SVG picture', NO_PICTURES],
  [/^%PDF-/, 'a PDF document', 'Copy its table into a spreadsheet, and save that as .xlsx or CSV.'],
  [/^\{\\rtf/, 'an RTF document', 'Save it as plain text.'],
  [
    /^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)\b/i,
    'an XML or HTML document',
    `Open it in a spreadsheet. ${AS_XLSX}`,
  ],
  [/^BZh\d1AY&SY/, 'a bzip2 archive', UNPACK],
  [/^\xfd7zXZ/, 'an xz archive', UNPACK],
  [/^\x28\xb5\x2f\xfd/, 'a Zstandard archive', UNPACK],
  [/^7z\xbc\xaf/, 'a 7-Zip archive', UNPACK],
  [/^Rar!\x1a/, 'a RAR archive', UNPACK],
  [/^.{256}\0ustar/s, 'a tar archive', UNPACK],
  [/\0{4}/, 'a damaged or binary file', EXPORT],
];

/** Signs are matched against the names in a zip file. */
const BY_MEMBER: readonly Format[] = [
  [/\.npy$/m, 'a NumPy .npz archive', "Save one matrix with a row for each example: numpy.save('table.npy', matrix)."],
  [/^xl\/workbook\.bin$/m, 'a binary Excel workbook', AS_XLSX],
  [/^content\.xml$/m, 'an OpenDocument file', AS_XLSX],
  [/^Index\/Document\.iwa$/m, 'an Apple Numbers file', AS_XLSX],
  [/^(word|ppt)\//m, 'a Word or PowerPoint document', `Copy its table into a spreadsheet. ${AS_XLSX}`],
];

function refuse(formats: readonly Format[], text: string, source: string): void {
  const format = formats.find(([sign]) => sign.test(text));
  if (format) throw new InputError(`${source} is ${format[1]}, which tightfit does not read. ${format[2]}`);
}

export const refuseForeign = ({ head, name }: ByteSource): void =>
  refuse(BY_START, String.fromCharCode(...head.subarray(0, HEAD)), name);
export const refuseForeignZip = (members: readonly string[], source: string): void =>
  refuse(BY_MEMBER, members.join('\n'), source);
