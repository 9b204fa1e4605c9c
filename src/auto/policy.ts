/**
 * The tuned numbers of the default method, each with its reason. A number is tuned if experiment or judgement chose
 * it, and it decides which model results or what error is printed. Each idea has one entry, and no code borrows an
 * entry because its value suits.
 *
 * Other numbers stand beside their use: mathematics, rounding thresholds, limits on memory and size, measured costs,
 * a cited algorithm's own values, and the starting points, bounds and step control inside a solver.
 *
 * This file imports nothing, so any folder may read it. Work is counted in multiply-adds, and an entry named `parts`
 * divides a whole. The ablation benchmark overrides entries to measure what each part buys.
 */
export const policy = {
  layout: {
    /** A gap this many times as wide as any other is no accident of sampling. */
    gap: 3.5,
    /** Levels that were designed are about equally full: their counts vary by at most this share. */
    unevenness: 0.3,
    /** Readings of one set-point leave at most this share of any column's spread among them. */
    scatter: 0.1,
    /** A column that spans this factor is clustered by its logarithm. */
    logRatio: 100,
    /** This share of the rows must have twins, for a table to have clusters. */
    clustered: 0.8,
    /** A larger part of the table is a region with a shape of its own. */
    fewestClusters: 3,
    /** Set-points are apart even if one row in so many lies near another's. */
    touchingParts: 50,
    /** With fewer levels or runs, one that is held out leaves no curve to speak of. */
    fewestPieces: 4,
    /** A grid with holes has at most so many cells for each setting. */
    gridCells: 3,
    /** A counter may skip or repeat at one row in so many. */
    counterParts: 10,
    /** A target follows a counter if that cuts its roughness, or its error, so many times. */
    smoothRatio: 3,
  },
  split: {
    /** Five folds leave four fifths of the rows to learn from. */
    folds: 5,
    /** So many held-out rows pin an error down to a few percent, so more folds are not worth their cost. */
    enoughRows: 400,
    /** The chosen candidates are tried on so many, whatever they cost. */
    neededRows: 100,
    /** The mean error of a piece tells as much as those of this many single rows. */
    rowsPerPiece: 4,
    /** Fewer rows, or pieces, can show no more than the smoothest model. */
    fewRows: 20,
    /** The most of a table that whole pieces may take from one fold. */
    mostShare: 0.3,
    /** More held-out rows would be of more use in training. */
    mostRows: 10_000,
    /** Further back in time, too few rows are left to learn from. */
    timeFolds: 3,
  },
  outliers: {
    /** A cell is a gross outlier if it lies this many times as far out as all the others, or its error is so much larger. */
    ratio: 10,
    /** Fewer rows do not show what is usual. */
    fewestRows: 10,
    /** The share of the rows that slips of the pen may fill. */
    slips: 0.02,
    /** The share that may be suspected or left out. The rest are the bulk. */
    mostShare: 0.1,
    /** A sentinel such as -999 need lie only this many ranges out. */
    sentinelGap: 2,
    /** A suspect's error is so many times the bulk's, and within this factor of the worst. */
    suspectRatio: 5,
    suspectSpread: 4,
    /** On a true spike, a neighbour shares this much of the error, and is so many times off itself. */
    flankShare: 0.01,
    flankRatio: 3,
    /** In deviations of the target. A smaller error harms no other row. */
    leastError: 0.1,
  },
  sample: {
    /** Rows enough for a statistic whose cost grows in step with them. */
    linear: 4000,
    /** Rows enough for one whose cost is quadratic or worse. */
    quadratic: 600,
    /** Points at which a refit is compared with the fits to the folds. */
    refitProbes: 300,
    /** Points of use at which the fits to the folds are compared. Long tables take down to a quarter. */
    disagreementProbes: 1500,
    /** Points of use whose distance from the rows is measured. */
    distanceProbes: 400,
    /** Between a few rows, for a given shape that learns from kernel units. */
    taughtPoints: 200,
  },
  noise: {
    /** These four are errors, as shares of a constant's. Below the first, averaging gains nothing. */
    clean: 0.00375,
    /** Below this, a large network repays its work and a small student cannot keep up. */
    nearlyClean: 0.015,
    /** Above this a close fit is out of reach. */
    noisy: 0.06,
    /** Above this the target is mostly noise. */
    heavy: 0.5,
    /** Neighbouring rows share less of their errors than this, if those are noise. */
    correlation: 0.2,
    /** "Noise" is said only if it is this share of the error, and new rows err at most so many times more. */
    floorShare: 0.5,
    floorRatio: 1.5,
    /** Of normal noise, the median square is 0.45 of the mean one. Far below that, a few rows hold the error. */
    leastMedianShare: 0.01,
    /** A pattern, in standard errors. Among a dozen tests, chance passes this about one time in sixty. */
    significant: 3,
  },
  screen: {
    /** With fewer inputs, the kernel's lengths and the networks' decays find those that matter. */
    fewestInputs: 16,
    /** In standard errors of a gradient over all rows, which is what an idle input's comes to by chance. */
    lasso: 0.3,
    /** With fewer rows to an input, some inputs fit by chance. */
    rowsPerInput: 4,
    /** In each of two layers: enough to find inputs that matter only together. */
    units: 32,
    /** The ranking of the inputs settles long before the fit does. */
    epochs: { fewest: 15, most: 70 },
    /** Small batches, and so many to an epoch at least, give the lasso enough steps. */
    batch: 64,
    fewestBatches: 8,
    /** Wanted in all, within those epochs. */
    steps: 1000,
    /** Short runs need large steps. */
    rate: 0.04,
    /** Each round keeps a share of the inputs between these. */
    mostKept: 0.8,
    leastKept: 0.5,
    /** Of more inputs than this, a round keeps one in so many. */
    manyInputs: 24,
    coarseCut: 3,
    /** A loss that rises by this share has lost an input that matters. */
    rise: 0.15,
    /** Chance favours one of many subsets, by this over the root of the held-out rows. */
    chance: 6,
    /** What a fit leaves is screened again if this quantile of its errors is below that size. */
    residualQuantile: 0.7,
    closeFit: 0.1,
    /** Those errors are clipped at so many times the quantile, or a few would rule. */
    clipping: 3,
  },
  transforms: {
    /** The prior of a power, as mean and deviation. Columns that start well above zero often enter by one below 1. */
    power: [0.7, 0.8],
    /** Other transforms must earn their place. */
    plainPowerDeviation: 0.5,
    /** A column with no natural zero bends about a point this many ranges below it. */
    shift: 1.5,
    /** A start from logarithms, which is near any power law. */
    logStart: { logLength: 1, logNoise: -9, power: 0 },
    /** Fewer different values do not show a bend. */
    fewestValues: 5,
    /** The origin keeps this share of the range away from the column, unless it is the column's own zero. */
    leastShift: 0.03,
    /** A column whose median lies in this lowest share of its range has zero as its origin. */
    crowded: 0.1,
    /** A smaller bend is not worth a logarithm. */
    leastBend: 0.03,
    /** The bounds of a power. A target's are closer, since its inverse magnifies errors. */
    inputPowers: [-2, 3] as const,
    targetPowers: [-1, 2] as const,
  },
  targets: {
    /** With one target a fit costs far less, and each can have the candidate that suits it. */
    mostApart: 8,
    /** Yes/no targets gain more from being apart, since each is then a classification. */
    mostLabelsApart: 16,
    /** Later components of a curve are seldom more than noise. */
    mostComponents: 24,
    /** Targets are related if half as many components as these hold this share of their variance. */
    related: 0.95,
    /** The pilot learns from so many. */
    pilotComponents: 4,
    /** A positive target whose values span this factor is never predicted below zero. */
    nearZero: 4,
    /** Errors are weighed halfway between a target's raw units and its transformed ones, so that lower decades are fitted too. */
    rawness: 0.5,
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
    /** Less work is done before a second thread would be of use. */
    brief: 2.5e9,
    /** The shortest tables get `table` over the first. Tables up to the second count as short, and at it get all. */
    leastPart: 40,
    shortRows: 400,
    /** Tables with more columns get more, in proportion. */
    columns: 20,
    /** Shorter tables get less than `row` a row. */
    fullRateRows: 10_000,
    /** Long tables with more outputs get more, in proportion. */
    outputs: 10,
    /** From here kernel units know only some of the rows, and every candidate is expensive. */
    longRows: 4000,
    /** What was asked for by name gets second-order steps even at this many times the budget. */
    slack: 4,
    /** Each of n targets that are fitted apart gets the budget over n to this power. */
    targetsPower: 0.6,
  },
  allocator: {
    /** Candidates that are not chosen so far, and may stay in for another fold. */
    runnersUp: 2,
    /** Work is cheap if the budget holds it this many times. */
    cheap: 10,
    /** A few rows may all be hard for one candidate. On so few, `outclassed` is multiplied by this. */
    hopeless: 10,
    hopelessRows: 5,
    /** Runners-up and extra members are fitted until one part in so many of the budget is spent. */
    trials: 2,
    /** Folds beyond those needed end at one part in so many. */
    extraFolds: 6,
  },
  judge: {
    /** Losses within this share of each other are a tie, which the smaller model wins. */
    tie: 0.03,
    /** A candidate with a smaller share of the blend is not worth its size. */
    leastShare: 0.08,
    /** A candidate with this many times the leader's error gets no more work. */
    outclassed: 2,
    /** In a good model, squared errors at known settings count up to this many times. More could favour a staircase. */
    knownWeight: 10,
    /** An error that is lower by this share is clearly better. */
    clearGain: 0.1,
    /** Few rows cannot overrule the evidence: other candidates' errors count exp(this / rows) times. */
    smallSamplePenalty: 6,
    /** On fewer held-out rows, chance can outclass a candidate or hide a pattern. */
    fewestRows: 40,
    /** New levels cannot rank candidates if none divides a constant's loss there by the first, yet at known settings one does by the second. */
    newGain: 4,
    knownGain: 16,
    /** Known settings count up to this times the share of the loss that is left at new ones. */
    poorWeight: 1e4,
    /** Rough candidates' errors count this many times where some levels cannot be checked. */
    roughPenalty: 2,
  },
  account: {
    /** Errors shrink less with more rows than the kernel's variance says, by this power. */
    tempering: 0.8,
    /** Intervals widen by this over the number of held-out pieces, since their size is itself an estimate. */
    smallSampleWidening: 3,
    /** Where new rows err so many times more than the table's own, more rows are advised. */
    overfitRatio: 10,
    /** Squared errors grow at most this much for points that lie further out than the held-out rows. */
    mostForDistance: 4,
    /** And at most this much for the folds' disagreement there. */
    mostForDisagreement: 10,
    /** The rows fill their box if its points lie within this many times their own distances. */
    boxRatio: 2,
    /** Points beyond this quantile of distances count as isolated. */
    usualQuantile: 0.9,
    /** So many held-out errors count as much as Student's t does in the intervals' quantiles. */
    priorRows: 40,
    /** Tuned settings widen the intervals at most this much, by the square of this times their number for each row. */
    mostForTuning: 2,
    tuningWidening: 3,
    /** The noise is measured in up to `most` bands of the output, of at least `rows` rows each. */
    bands: { most: 5, rows: 50 },
  },
  kernel: {
    /** Normal priors, as mean and deviation. Weak ones suffice, except where rows are very few. */
    logLength: [1, 2.5],
    /** Most functions are nearly sums of curves, so shares start small. */
    logitShare: [-3, 5],
    /** Where the rows cannot tell a pattern from noise, it is a pattern. */
    logNoise: [-18, 10],
    /** Starts are compared on this many rows. */
    pilotRows: 200,
    /** The cost of an exact solve grows as the cube, and passes a second about here. */
    mostCentres: 3000,
    /** On coarse levels no length is shorter than this many of their gaps, or the fit would sag between them. */
    leastLength: 1.2,
    /** Steps by which a fold tunes the settings anew. They undo most of what its held-out rows had taught them. */
    foldSteps: 3,
    /** Log evidence for each row that transforms must add, or that rules a profile out. Less is not worth its cost. */
    clearEvidence: 0.05,
    /** The pilot's starts: smooth and noisy, then fine and clean. */
    starts: [
      { logLength: 0, logNoise: -4 },
      { logLength: -1.5, logNoise: -9 },
    ],
    /** Least squares on the classes' ones and zeros gives probabilities, which this many times as large pass for logits. */
    logitGain: 8,
    /** The steps that tuning usually takes from a good start, and the most. */
    tuningSteps: { usual: 10, most: 40 },
    /** Tuning gets one part in so many of the budget. */
    tuningParts: 20,
    /** Exponential units can tell recurring values apart, given more values and more rows than these. */
    recurringValues: 5,
    recurringRows: 200,
    /** The roughest units are tried only where the error leaves room for roughness. */
    leastError: { gaussian: 0, matern: 1e-4, exponential: 1e-2 },
    /** With fewer rows to a setting, tuning has learnt the held-out ones too. */
    rowsPerSetting: 30,
    /** Under noise, units beyond so many, and so many for each degree of freedom, add nothing. */
    fewestCentres: 200,
    centresPerFreedom: 4,
    /** Two steps that gain less log evidence than this have found nothing that the rows could tell apart. */
    stall: 0.2,
    /** On more rows, the bar is one unit for so many. */
    stallRows: 400,
    /** Starts that owe nothing to the pilot's: fine for values that recur, the usual one, and nearly flat. */
    freshLogitShare: -1,
    fineStart: { logLength: -4, logNoise: -4 },
    freshStart: { logLength: 0.5, logNoise: -4 },
    flatStart: { logLength: 2, logNoise: 0 },
  },
  slopes: {
    /** With so many values and slopes to a row, and so few rows, a candidate that is blind to the slopes wins only by chance. */
    alone: { observations: 1.5, rows: 60 },
    /** Values and slopes to tune on: so many rows' worth, within these limits. */
    tuned: { least: 400, most: 900, rows: 15 },
    /** Tuning ends when three steps together gain less log evidence than this. */
    stall: 0.3,
    /** Of BFGS, which needs more than Newton's method does. */
    steps: 60,
  },
  polynomial: {
    /** The decays have settled by then. */
    steps: 24,
    /** The share of `ensemble.epochs` for a plane that is too large to solve for. */
    epochs: 0.2,
    /** With more, kernel units do better. */
    mostTerms: 200,
    /** Each gets at most one part in so many of the budget. */
    parts: 30,
  },
  newton: {
    /** Steps before the first update of the decay. The evidence for a network that has learnt nothing says all is noise. */
    warmUp: 20,
    /** A descent is given up when its score falls by less than this over two updates. */
    stall: 0.03,
    /** `stall` is this many times smaller for the best fit so far, and larger for a change that shows its worth soon. */
    patience: 3,
    /** `stall` is this many times smaller for a descent that no other will follow. */
    lonePatience: 30,
    /** A larger network must lower the loss by its growth in weights to this power. */
    sizePrice: 0.4,
    /** A round of the search, and the least that a descent needs. */
    steps: 100,
    /** Rows enough to tell good weights from bad. Only the last steps need the rest. */
    sampleRows: 4000,
    /** One descent can afford this many times a search's rows. */
    descentSamples: 3,
    /** With so many target values to a weight, chance adds little to a network's error. */
    valuesPerWeight: 15,
    /** A mean loss of seven digits gives no reason for more weights. */
    closeEnough: 1e-14,
    /** Over the rows, where labels hold no noise. It only keeps the weights finite. */
    separatingDecay: 1e-3,
    /** An update of the decay costs about a step. */
    stepsPerUpdate: 4,
    /** A classifier's loss falls less with size, so it pays this many times less. */
    classPriceDivisor: 4,
    /** A weak prior on each group, as if it held a little of a weight. It keeps a decay from running away. */
    decayPrior: { weights: 0.02, squares: 1e-5 },
    /** Fresh weights are spread by between this and 1, or up to 2 with so many rows to a weight. */
    leastSpread: 0.3,
    rowsForSpread: 20,
    /** Over the rows. More would flatten a network before it has learnt. */
    mostFirstDecay: 0.1,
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
    /** Restarts and softening are this many times rarer with one hidden layer. */
    shallowRarity: 5,
    /** A softened unit's weights are cut to a length between these. */
    softenedLengths: [3, 100] as const,
    /** Pairs of units that are drawn for each change. */
    pairs: 12,
    /** Growth finds the rest, and small networks take the cheapest steps. */
    firstWidth: 6,
    /** A first layer starts with no more units than the rows can place. */
    rowsPerUnit: 3,
    /** A second layer's width, as a share of the first's. */
    secondLayer: 0.6,
    /** The same as `secondLayer`, for the largest networks. */
    largeSecondLayer: 2 / 3,
    /** With few rows to a weight, a change must win by this times the square of weights over rows. */
    chance: 6,
    /** The most by which a change must win. */
    mostMargin: 1.5,
    /** More units at once amount to a restart. */
    mostSwapped: 3,
    /** Of the other changes, those that add units while there is room. */
    growing: 0.7,
    /** A layer grows by one unit in so many. */
    growthDivisor: 3,
    /** The spread of the logarithm of a unit's worth, so that the same units are not always the ones to go. */
    worthNoise: 3,
    /** Of new units, those that follow a direction which the network uses. */
    guided: 0.5,
    /** They scatter about it by this share. */
    guideNoise: 0.5,
    /** At normal effort. Chains that compare notes more often lose their breadth. */
    rounds: 8,
    /** A mean loss below this is a close fit, in which a small misfit among many inputs can pass for noise. */
    closeFit: 1e-3,
    /** A search is given up when its loss is outclassed so many times over, beyond what its pace could make up. */
    outOfReach: 5,
    /** Where one descent takes this share of the budget, mini-batches are tried first. */
    expensive: 0.6,
    /** A network is searched only if its descents fit in one part in so many of the budget. */
    parts: 8,
    /** Of a search's work, what goes to a fold. The fit to every row goes on from the first fold's. */
    trialShare: 0.2,
    /** Steps on all rows, after a search on a sample of them. */
    finishingSteps: 8,
    /** A search gets one part in so many of the budget. A given shape's gets less, since nothing ends it early. */
    growingParts: 2,
    fixedParts: 2.2,
    /** The largest networks stay determined by the rows. */
    leastValuesPerWeight: 1.2,
    /** A new unit is at most this steep, or else bends over so many rows. */
    steepest: 4,
    rowsPerBend: 4,
    /** A gentler one is nearly linear. */
    gentlest: 0.5,
    /** The units of a pair lie up to this far to either side of their row. */
    pairOffset: 1.5,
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
    /** A fit to a fold with this share of the rows joins the average. */
    reusedShare: 0.85,
    /** A short budget divides `members` by at most these. Second-order fits differ less, so fewer will do. */
    adamCut: 2,
    newtonCut: 4,
    /** The widest that the budget allows is taken. */
    smallWidths: [24, 16, 12, 8, 6, 4, 3],
    /** The same for wide networks. */
    threeLayerWidths: [384, 256, 192, 128, 96],
    twoLayerWidths: [96, 64, 48, 32],
    /** A small network of two layers shares its width out like this. */
    smallLayers: [0.6, 0.4],
    /** A member gets one part in so many of the budget. Long tables gain more from a few large ones. */
    longParts: 10,
    parts: 30,
    /** A small network gains little from more. */
    newtonSteps: 150,
    /** Above so many rows, the epochs fall by this power of them. */
    epochRows: 100,
    epochPower: 0.4,
    /** Whatever the budget, a run reaches one of these, or it learns nothing. */
    leastEpochs: 30,
    leastRowsSeen: 1e5,
    /** Beside its soft steps an input passes through, linear up to about this many deviations. */
    stepReach: 4,
    /** The share of `epochs` that the candidate with dropout gets on a short table. */
    dropoutEpochs: 0.4,
    /** Multiples of `dropout`, for the inputs and the hidden units. Long tables need less. */
    shortDropout: [0.5, 1.5] as const,
    longDropout: [0, 0.75] as const,
    /** Effort is shared evenly between the members' size and their number. Below this, only their size falls. */
    leastEffort: 0.5,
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
  distil: {
    /** A model with fewer weights is left as it is. */
    small: 200,
    /** One with more may lose a little accuracy to shed nine tenths of them. */
    large: 2000,
    /** The student takes at most half of this many units. Choosing among them costs the cube. */
    offered: 300,
    /** Twelve for each unit that it may take. */
    points: 1800,
    /** Members up to one part in so many of the weights stay. Kernel units would need more to imitate them. */
    keptParts: 20,
    /** A student with more of the weights is not worth its error. */
    mostShare: 0.5,
    /** What a large model should shrink to. */
    largeShare: 0.1,
    /** A short table's model is simple, and needs no more. */
    pointsPerRow: 10,
    /** The share of the loss that is taken for the model's own, where no kernel can say. */
    usualReducible: 0.1,
  },
  worst: {
    /** λ times the largest loss. A fixed λ would mean something else at every level of error. */
    tilts: [1, 3, 10, 30, 100, 300, 1000],
    /** For each tilt. With fewer second-order steps than `fewest`, L-BFGS does better. */
    steps: { fewest: 6, most: 60 },
    /** Each start gets one part in so many of the budget. */
    parts: 12,
    /** The judge compares this power of the errors. The largest alone would be mostly chance. */
    power: 8,
  },
  robust: {
    /** A label to which the model gives less probability than this is taken to be wrong. */
    leastProbability: 0.1,
    /** The list of outliers has nearly always settled by then. */
    refits: 3,
    /** So many rows show whether the fit is what is wrong. */
    neighbours: 21,
    /** Below the median, so that a cluster of outliers does not vouch for itself. */
    nearbyQuantile: 0.4,
    /** A row within so many spreads of its neighbours agrees with them. */
    nearbySpreads: 6,
    /** Errors beyond so many rough deviations do not count in the scale. */
    trimming: 4,
    /** The limit is so many deviations or, since a close fit's errors have long tails, this multiple of a power of one. */
    deviations: 3.5,
    tailFactor: 2,
    tailPower: 0.7,
    /** New outliers with this share of the loss are no noise, and call for a refit. */
    grossShare: 0.2,
    /** A smaller loss is no noise either. */
    leastNoise: 1e-4,
    /** It has no other way to fit, so it takes second-order steps at up to this many budgets. */
    slack: 20,
    /** A row with this many times the median loss keeps 1/e of its weight in a robust fit. */
    reach: 12,
    /** The tilt for classes, whose loss has a scale of its own. */
    classTilt: -0.7,
  },
  tolerance: {
    /** A curve that was fitted backwards is joined up through so many points, by units of the best of these lengths. */
    inverseCentres: 160,
    inverseLengths: [4, 1, 0.25],
    /** Points to retrain on after pruning. The rest only check. */
    retrainedPoints: 1500,
    /** The best model's worst error is about this many of its standard errors. */
    worstCase: 2.5,
    /** The share of the variance of the rows' noise that a fit takes on. */
    noiseKept: 0.15,
    /** Among the rows, the worst error is seldom more than this many times the worst held-out one. */
    beyondHeldOut: 1.1,
    /** Points between the rows, at which a model is checked. */
    pointsBetween: 6000,
    /** A best model that takes more of the tolerance than this is worth a second fit. */
    ample: 0.25,
    /** The error bound is an estimate, so a smaller model leaves this many times as much free, where it can. */
    caution: 2,
    /** Noise of up to this many tolerances is safe to chase. */
    mostChased: 2,
    /** Tries at dropping weights from one network, and halvings of the share to keep of any other model. */
    pruningCuts: 12,
    halvings: 6,
  },
  smallest: {
    /** Minimax errors are nearly level, so a least-squares fit that typically takes more of the room than this will fail. */
    promising: 0.8,
    /** Growth ends after this many sizes in a row that gain nothing. */
    patience: 4,
    /** A network is fitted to this many points for each weight and then checked at all, of which the worst are added. */
    points: { perWeight: 5, fewest: 120, added: 30, exchanges: 3 },
    /** Second-order steps for each network, at normal effort. */
    steps: 80,
    /** Each round adds this share to a network's width. */
    growth: 0.2,
    /** Tries at dropping units, and at dropping single weights. */
    cuts: 3,
    /** Each fit gets one part in so many of `budget.table`. */
    parts: 40,
    /** More points cannot help a fit that fails over one in so many. */
    failingParts: 20,
    /** A size gains nothing unless it lowers the error by this factor. */
    gain: 0.85,
    /** The share of the shapes that go on to the next size. */
    survivors: 0.6,
    /** The first cut tries one weight in so many. */
    firstCut: 12,
  },
  monotone: {
    /** A correction that needs more is too large to be taken. */
    rounds: 14,
    /** Pushes that a round adds for each feature, spread over its worst probes. */
    added: 10,
    /** Slopes are pushed beyond what the proof loses by this share of the worst shortfall, to cover the gaps between pushes. */
    surplus: 0.03,
    /** A signed weight below this moves by shares of its size, and so nears 0 without being stopped there. */
    smallWeight: 0.3,
    /** As a share of the wanted loss. It keeps the weights from growing without need. */
    decay: 1e-3,
    /** A change of this share of a model's error adds 1% to it. */
    harmless: 0.14,
    /** A model's error in scaled units, where no rows were held out. */
    usualError: 0.01,
    /** At which a monotone network learns from the model. */
    points: { rows: 500, between: 700, anywhere: 500 },
    /** Its hidden layers, tried in turn. */
    shapes: [[3], [8, 3], [24], [16, 6], [28, 10]],
    /** For each. A shape that cannot have `least` is not tried. */
    steps: { least: 20, most: 400 },
    /** A larger network must lower the mean square by this factor. */
    worthwhile: 0.8,
    /** At least one part in so many of the squared error is taken for the model's own. */
    ownErrorParts: 10,
    /** Where no kernel can say, a model errs so many times more far from the rows. */
    farError: 10,
    /** Points that are less sure than this quantile of those between the rows count for less. */
    trustedQuantile: 0.75,
    /** Shares of `budget.table` for each shape: after an interruption, and otherwise. */
    briefWork: 0.02,
    work: 0.5,
    /** The shapes end after more than so many in a row that gain nothing. */
    patience: 2,
    /** A row pulls against the trends if they move its prediction by this many times the usual error. */
    contradiction: 4,
    /** That usual error is at least one part in so many of the range, and else this quantile of the errors. */
    rangeParts: 200,
    errorQuantile: 0.7,
  },
};
