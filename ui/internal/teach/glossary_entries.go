package teach

var entries = []Entry{
	{
		"1-NN",
		"Nearest neighbour: give an image the class of the most similar training image. " +
			"Done on hidden values, it tells how useful they are.",
		"nearest neighbour",
	},
	{"Accuracy", "The share of held-out images that are given their true class.", ""},
	{
		"Adam",
		"A way of taking steps that divides each weight's gradient by its own usual size. " +
			"Every weight then moves by about the learning rate, even one that is seldom used.",
		"",
	},
	{
		"Annealing",
		"Starting a Gibbs chain from noise and letting the weights in little by little, " +
			"so that it ends in a probable image and not just the nearest one.",
		"anneal(?:ed)?",
	},
	{
		"Balancing",
		"The end of a run: the model draws many images, and its biases are moved until each kind of image is as common as in the data.",
		"balanced?",
	},
	{"Batch", "The few training images that one step learns from.", "batches"},
	{
		"Bias",
		"A unit's own leaning to be on, whatever the other layer does. B holds the pixels' biases, and C the hidden units'.",
		"biases",
	},
	{
		"Binary unit",
		"A unit that is on or off, 1 or 0. Its input sets the chance that it is on. Also called a Bernoulli unit.",
		"binary|Bernoulli",
	},
	{
		"Centred gradient",
		"A gradient that measures each unit from its own mean. " +
			"The weights then learn how units vary together, and the biases learn the means.",
		"centring",
	},
	{"Clamp", "To hold a unit at its value while the others are drawn.", "clamped"},
	{
		"Classifier",
		"A model that learns from labels, and gives the probability of each class. ClassRBM and ClassMVRBM are the two here.",
		"ClassRBM|ClassMVRBM",
	},
	{
		"Confusion matrix",
		"A table of true classes against the classes that were given. All that lies off its diagonal is mistakes.",
		"confusion",
	},
	{
		"Contrastive divergence",
		"How an RBM learns: lower the energy of real images, and raise that of the images which a short Gibbs chain makes from them. " +
			"CD-k takes k steps of the chain.",
		"CD",
	},
	{
		"Deep belief net",
		"A stack of RBMs. Each learns from the hidden units of the one below it, which stays fixed.",
		"",
	},
	{"Dense model", "A model with a weight of its own for each pair of a pixel and a hidden unit, all held in the matrix W.", "dense"},
	{
		"Diverge",
		"To blow up: each step overshoots by more than the last, until the weights are useless. A lower learning rate usually cures it.",
		"diverged",
	},
	{
		"Energy",
		"A number that the weights give to each state of the machine, pixels and hidden units together. " +
			"One unit lower makes a state e ≈ 2.7 times as probable.",
		"energies",
	},
	{"Epoch", "One pass through all the training images.", ""},
	{
		"Error",
		"For a model that reconstructs: how far a reconstruction is from its image, beside the image's own size, " +
			"so 0 is perfect and a black guess scores 1. For a classifier: the share that it gets wrong.",
		"",
	},
	{"Evidence", "How much it would speak for a class, or against it, if each pixel were lighter.", ""},
	{"Feature", "A number that describes an image. Here the features are the mean values of the hidden units.", "hidden means"},
	{
		"Filter",
		"The weights of one hidden unit, laid out as a picture. It is the pattern that the unit looks for, and the one that it paints.",
		"filter bank",
	},
	{
		"Free energy",
		"The energy of an image alone, with all the hidden states summed out. The image's probability is exp(−free energy) / Z.",
		"free energies",
	},
	{"Gaussian unit", "A unit that holds any number: its input, plus bell-shaped noise.", "Gaussian"},
	{"Generative weight", "How much a classifier also learns the images themselves, so that it can reconstruct and draw them.", ""},
	{
		"Gibbs chain",
		"Draw the hidden layer given the image, then an image given the hidden layer, and so on. " +
			"In the long run it visits each image as often as the model says.",
		"Gibbs|chain",
	},
	{"Gradient", "For each weight, how quickly the score would improve if that weight grew. A step moves the weights that way.", ""},
	{
		"Held-out images",
		"Images that the model never trains on, so that they show how it does on new ones. " +
			"Validation images are for choosing settings, and test images for the final figure.",
		"held.out|hold out|validation|test image",
	},
	{
		"Hopfield's memory",
		"Units that are all joined to each other, with no hidden ones. Its weights are set in one go, so that each stored pattern " +
			"is a valley of the energy. It holds about 0.14 random patterns for each unit.",
		"Hopfield(?:'s(?: rule)?)?",
	},
	{
		"Hidden layer",
		"The units that describe an image, called Y. The data says nothing of what they should be: the model finds that out.",
		"hidden(?: unit| size)?",
	},
	{"Learning rate", "How far each step moves along the gradient. Too low is slow, and too high overshoots.", "rate"},
	{
		"Likelihood",
		"The probability that a model gives to real images. Its logarithm is measured in nats, and higher is better.",
		"log.likelihood|nat",
	},
	{
		"Linear limit",
		"The least error that any linear squeeze to this hidden size can have. It is the dashed line under the error curves.",
		"linear projection|dashed line",
	},
	{
		"Loop gain",
		"The most that one trip up to the hidden layer and back can magnify a pattern. " +
			"A Gaussian model is a distribution only while this is below 1.",
		"gain cap",
	},
	{
		"Matrix model",
		"A model that keeps the image a matrix X and works out UXVᵀ: U mixes the rows, and V the columns. " +
			"MVRBM has binary units, MVGRBM Gaussian ones, and MVIGRBM Gaussian pixels with binary hidden units.",
		"matrix RBM|MVRBM|MVGRBM|MVIGRBM",
	},
	{"Momentum", "The share of each step that is carried over to the next. Steps that agree add up, and those that disagree cancel.", ""},
	{
		"Noise level",
		"σ: how far a Gaussian pixel strays from its mean. Its square is the variance. Detail fainter than σ is ignored.",
		"standard deviation|variance",
	},
	{"Parameter", "Any number that training changes: a weight or a bias.", "param"},
	{
		"Partition function",
		"Z: the sum of exp(−energy) over every state, which makes probabilities add up to 1. Only a tiny machine's can be summed exactly.",
		"",
	},
	{
		"Persistent chains",
		"Gibbs chains that go on from step to step, and do not start again at the data. " +
			"They find and correct the model's fantasies far from any real image.",
		"persistent",
	},
	{
		"Preconditioner",
		"It reshapes the gradient before each step, so that faint patterns are learned as fast as strong ones.",
		"precondition",
	},
	{"Preset", "A set of defaults for the settings, chosen for one purpose.", ""},
	{
		"Principal axes",
		"The directions in which something varies most, strongest first. " +
			"Turning a Gaussian hidden layer on to them changes nothing that it computes.",
		"",
	},
	{
		"RBM",
		"Restricted Boltzmann machine: two layers of units, each joined to all of the other layer and to none of its own. " +
			"It gives every image a probability. IGBRBM is one with Gaussian pixels.",
		"restricted Boltzmann machine|IGBRBM",
	},
	{"Reconstruction", "What comes back when an image is sent up to the hidden layer and down again, called X′.", "reconstruct"},
	{
		"Sample",
		"Something drawn at random with the model's probabilities. A sampled image is one that the model makes up, with none to copy.",
		"",
	},
	{"Schedule", "How the learning rate changes along the run. On a cosine it falls smoothly to zero.", "cosine"},
	{"Seed", "The number that all of a run's randomness follows from. The same seed and settings give the same run.", ""},
	{"Shift", "Moving each training image a little at random, so that the model meets more variety.", ""},
	{"Sparsity", "A pull on each hidden unit to be on for only a small share of the images.", ""},
	{
		"Statistics",
		"Averages of a pixel times a hidden unit. The positive ones are taken on the data, " +
			"and the negative ones on the model's own images. Their difference is the gradient.",
		"",
	},
	{
		"Super-resolution",
		"Enlarging a picture, with a model's guess at the missing detail. PSNR scores it in decibels, and higher is better.",
		"PSNR|upscale",
	},
	{"Temperature", "A number that divides the energy. Below 1 a chain keeps to the most probable images, and above 1 it wanders.", ""},
	{"Term", "One pair of U and V. With several, each filter is a sum, and can be more than stripes and checks.", ""},
	{"Visible layer", "The units that hold the image, one for each pixel, called X.", "visible(?: unit)?"},
	{"Weight", "The strength of the link between two units. A positive one makes them tend to be on together.", ""},
	{
		"Weight decay",
		"A gentle pull of every weight towards zero, which keeps a model from leaning on accidents of its training images.",
		"decay",
	},
}
