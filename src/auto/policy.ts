/**
 * Every tuned number of the default method, with its reason. It imports nothing, so any folder may read it. Work is
 * counted in multiply-adds. The ablation benchmark overrides entries to measure what each part buys.
 */
export const policy = {
  split: {
    /** Five folds leave four fifths of the rows to learn from. */
    folds: 5,
    /** So many held-out rows pin an error down to a few percent, so more folds are not worth their cost. */
    enoughRows: 400,
    /** A gap this many times as wide as any other is no accident of sampling. */
    gap: 3.5,
    /** Levels that were designed are about equally full: their counts vary by at most this share. */
    unevenness: 0.3,
    /** Readings of one set-point leave at most this share of any column's spread among them. */
    scatter: 0.1,
    /** A sample of this many rows shows a table's layout, where the work is quadratic or worse. */
    sampleRows: 600,
  },
  /** A cell is absurd if it lies this many times as far out as all the others, or its error is so much larger. */
  absurd: 10,
  kernel: {
    /** Normal priors, as mean and deviation. Weak ones suffice, except where rows are very few. */
    logLength: [1, 2.5],
    /** Most functions are nearly sums of curves, so shares start small. */
    logitShare: [-3, 5],
    /** Columns that start well above zero often enter by a power below 1. */
    power: [0.7, 0.8],
    /** Other transforms must earn their place. */
    plainPowerDeviation: 0.5,
    /** A column with no natural zero bends about a point this many ranges below it. */
    shift: 1.5,
    /** Where the rows cannot tell a pattern from noise, it is a pattern. */
    logNoise: [-18, 10],
    /** Starts are compared on this many rows. */
    pilotRows: 200,
    /** The cost of an exact solve grows as the cube, and passes a second about here. */
    mostCentres: 3000,
    /** On coarse levels no length is shorter than this many of their gaps, or the fit would sag between them. */
    leastLength: 1.2,
    /** Transforms must add this much log evidence for each row, since a slight bend is not worth its cost in code. */
    transformGain: 0.05,
    /** Steps by which a fold tunes the settings anew. They undo most of what its held-out rows had taught them. */
    foldSteps: 3,
  },
  judge: {
    /** Losses within this share of each other are a tie, which the smaller model wins. */
    tie: 0.03,
    /** A candidate with a smaller share of the blend is not worth its size. */
    leastShare: 0.08,
    /** Few rows cannot overrule the evidence: other candidates' errors count exp(this / rows) times. */
    doubt: 6,
    /** A candidate with this many times the leader's error gets no more work. */
    outclassed: 2,
    /** In a good model, squared errors at known settings count up to this many times. More could favour a staircase. */
    knownWeight: 10,
  },
  account: {
    /** Errors shrink less with more rows than the kernel's variance says, by this power. */
    tempering: 0.8,
    /** Intervals widen by this over the number of held-out pieces, since their size is itself an estimate. */
    doubt: 3,
  },
  budget: {
    /** For a table of a few hundred to a few thousand rows: a second or two. */
    table: 5e10,
    /** Larger tables get this much a row. */
    row: 3.5e7,
    /** About a minute. */
    most: 2.2e12,
    /** Times the normal budget. */
    efforts: { quick: 0.2, thorough: 6 },
  },
  newton: {
    /** Steps before the first update of the decay. The evidence for a network that has learnt nothing says all is noise. */
    warmUp: 20,
    /** A descent is given up when its score falls by less than this over two updates. */
    stall: 0.03,
    /** A larger network must lower the loss by its growth in weights to this power. */
    sizePrice: 0.4,
    /** A round of the search, and the least that a descent needs. */
    steps: 100,
    /** Rows enough to tell good weights from bad. Only the last steps need the rest. */
    sampleRows: 4000,
    /** With so many target values to a weight, chance adds little to a network's error. */
    valuesPerWeight: 15,
  },
  search: {
    /** Two for each of the usual two cores, and one for each first shape. */
    chains: 4,
    /** More steps seldom find a better fit of one shape. */
    mostSteps: 4000,
    /** Of the changes to a network with two hidden layers, where a new unit cannot be aimed well. */
    restarts: 0.5,
    /** Of the same changes, those that flatten saturated units. */
    softening: 0.15,
    /** Pairs of units that are drawn for each change. */
    pairs: 12,
    /** Growth finds the rest, and small networks take the cheapest steps. */
    firstWidth: 6,
    /** With few rows to a weight, a change must win by this times the square of weights over rows. */
    chance: 6,
    /** Neighbouring rows share less of their errors than this, if those are noise. */
    noiseCorrelation: 0.2,
    /** A large network repays its work only where the error is below this share of a constant's. */
    nearlyClean: 0.015,
  },
  ensemble: {
    /** More networks of one kind gain under a percent. */
    members: 10,
    /** Below this many rows, wide networks lose to small ones with a tuned decay. */
    fewestRowsForAdam: 150,
    /** Passes over a table of 1,000 rows. Larger tables need fewer. */
    epochs: 300,
    /** Adam's peak rate for a layer of 64 inputs, and its decoupled decay. The evidence cannot tune these. */
    rate: 0.01,
    decay: 0.05,
    /** For the candidate that suits heavy noise. */
    dropout: 0.2,
    /** Soft steps for each input, on a table of 1,000 rows. */
    steps: 10,
  },
  distil: {
    /** A model with fewer weights is left as it is. */
    small: 200,
    /** One with more may lose a little accuracy to shed nine tenths of them. */
    large: 2000,
    /** The student takes at most half of this many units. Choosing among them costs the cube. */
    offered: 300,
    /** Twelve for each unit that it may take. */
    points: 1800,
  },
  batches: {
    /** Times the fourth root of the rows. Larger batches leave too few steps; with smaller, Adam's update costs too much. */
    size: 8,
    /** Rows seen in one run at normal effort. Longer runs gain little. */
    rowsSeen: 3.6e6,
    /** At quick effort: a few seconds' work, which gets most of the way. */
    quickRowsSeen: 150e3,
    /** The end of a run, at up to this share of the peak rate, adjusts a model and does not undo it. So much is held out. */
    gentleShare: 0.1,
    /** A shorter run sees each image too seldom to learn it by heart. It needs larger steps, and no dropout. */
    longRunEpochs: 12,
  },
  screen: {
    /** With fewer inputs, the kernel's lengths and the networks' decays find those that matter. */
    fewestInputs: 16,
    /** In standard errors of a gradient over all rows, which is what an idle input's comes to by chance. */
    lasso: 0.3,
    /** Fewer inputs must lower the held-out loss by this share. */
    gain: 0.1,
  },
};
