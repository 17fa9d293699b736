import fc from 'fast-check'

// A fixed seed keeps failures repeatable; SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })
