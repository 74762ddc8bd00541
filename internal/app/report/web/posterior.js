// The Gaussian process of gp.Portable, evaluated here: μ(x) = m + kxᵀα and σ²(x) = k(x, x) - |L⁻¹kx|², with L Lᵀ = K + N.

// correlation is Matérn's for that 2ν, or the squared exponential for 0, at a squared distance.
function correlation(smoothness, square) {
  const s = smoothness === 0 ? square / 2 : Math.sqrt(smoothness * square);
  return Math.exp(-s) * (smoothness === 5 ? 1 + s + s * s / 3 : smoothness === 3 ? 1 + s : 1);
}

// covariance takes two points, and how far apart their latent inputs are.
function covariance(terms, categorical, a, b, apart) {
  let total = 0;
  for (const {smoothness, signal, lengthscales, alone} of terms) {
    let sum = 0;
    for (let k = 0; k < a.length; k++) {
      const square = ((categorical[k] ? +(a[k] !== b[k]) : a[k] - b[k]) / lengthscales[k]) ** 2;
      sum += alone ? correlation(smoothness, square) / a.length : square;
    }
    total += signal * signal * (alone ? sum : correlation(smoothness, sum + apart * apart));
  }
  return total;
}

// solveLower replaces the first count entries of v with L⁻¹v, and returns their sum of squares.
function solveLower(rows, v, count) {
  let squares = 0;
  for (let i = 0; i < count; i++) {
    const row = rows[i];
    let even = 0, odd = 0, j = 0; // Two sums do not wait for each other.
    for (; j + 1 < i; j += 2) {
      even += row[j] * v[j];
      odd += row[j + 1] * v[j + 1];
    }
    v[i] = (v[i] - even - odd - (j < i ? row[j] * v[j] : 0)) / row[i];
    squares += v[i] * v[i];
  }
  return squares;
}

// factorise gives each member the rows of its L, once. That takes seconds for 2,000 results, so it lets the page breathe.
function factorise(model) {
  return model.factorised ??= (async () => {
    const {x, categorical} = model;
    let rested = performance.now();
    for (const member of model.members) {
      const latent = i => member.latent?.[i] ?? 0;
      member.rows = [];
      for (let i = 0; i < x.length; i++) {
        const row = new Float64Array(i + 1);
        for (let j = 0; j <= i; j++) row[j] = covariance(member.terms, categorical, x[i], x[j], latent(i) - latent(j));
        row[i] = Math.sqrt(Math.max(row[i] + member.n[i] - solveLower(member.rows, row, i), member.n[i]));
        member.rows.push(row);
        if (performance.now() - rested > 100) rested = await new Promise(resume => setTimeout(() => resume(performance.now())));
      }
    }
  })();
}

// normalCDF sums Φ(z) = ½ + φ(z)(z + z³/3 + z⁵/15 + …), which is good to 1e-15 (Marsaglia 2004).
function normalCDF(z) {
  if (Math.abs(z) > 8) return +(z > 0);
  let sum = 0;
  for (let term = z, odd = 1; sum + term !== sum; term *= z * z / (odd += 2)) sum += term;
  return Math.min(Math.max(0.5 + sum * Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI), 0), 1);
}

// unwarp returns the result that z stands for, as gp.Warp.Invert does.
function unwarp({low, high, results, winsorized, centre, spread, probit}, z) {
  if (probit) return results[0] + normalCDF(z);
  let t = z * spread + centre;
  if (high !== 0) {
    const logit = at => Math.log((at + low) / (1 - at + high)), steepness = at => 1 / (at + low) + 1 / (1 - at + high), odds = Math.exp(t);
    t = t < logit(0) ? (t - logit(0)) / steepness(0) : t > logit(1) ? 1 + (t - logit(1)) / steepness(1) : (odds * (1 + high) - low) / (1 + odds);
  }
  const i = Math.min(Math.max(d3.bisectLeft(winsorized, t), 1), winsorized.length - 1);
  return results[i] - (winsorized[i] - t) / (winsorized[i] - winsorized[i - 1]) * (results[i] - results[i - 1]);
}

// estimateAt returns a factorised model's belief at some features. It has no interval of a measurement if the noise varies, or for pass or fail.
function estimateAt(model, features) {
  const {x, categorical, members, reach} = model, steady = members.every(member => member.noise != null);
  const marginals = members.map(({weight, mean, terms, alpha, latent, rows}) => {
    const kx = Float64Array.from(x, (point, i) => covariance(terms, categorical, features, point, latent?.[i] ?? 0));
    mean += d3.sum(kx, (k, i) => k * alpha[i]) - d3.sum(model.oddness ?? [], (odd, k) => odd?.[features[k]]);
    return {weight, mean, variance: Math.max(covariance(terms, categorical, features, features, 0) - solveLower(rows, kx, x.length), 1e-16)};
  });
  const centre = d3.sum(marginals, ({weight, mean}) => weight * mean), noise = d3.sum(members, member => member.weight * (member.noise ?? 0));
  const variance = d3.sum(marginals, ({weight, mean, variance}) => weight * (variance + (mean - centre) ** 2));
  const result = offset => model.log ? Math.exp(unwarp(model.warp, centre + offset)) : model.sign * unwarp(model.warp, centre + offset);
  const ends = offset => d3.extent([result(-offset), result(offset)]), width = ([low, high]) => high - low;
  const confined = value => Math.min(Math.max(value, model.min ?? -Infinity), model.max ?? Infinity);
  const free = ends(reach * Math.sqrt(variance)), [lower, upper] = free.map(confined), scatter = ends(reach * Math.sqrt(variance + noise)).map(confined);
  const sd = width(ends(Math.sqrt(variance))) / 2 * ((upper - lower) / width(free) || 0);
  if (model.warp.probit) {
    const chance = result(centre / Math.sqrt(1 + variance) - centre);
    return {mean: chance, sd, lower: Math.min(lower, chance), upper: Math.max(upper, chance)};
  }
  return {
    mean: confined(result(0)), lower, upper, sd,
    noise_sd: steady ? width(ends(Math.sqrt(noise))) / 2 : 0, measurement_lower: scatter[0], measurement_upper: scatter[1],
  };
}

// inactiveAt returns the places of the parameters that some values switch off.
function inactiveAt({inputs, deciding = [], inactive}, values) {
  return inactive?.[deciding.reduce((combination, k) => combination * inputs[k].values.length + inputs[k].values.indexOf(values[k]), 0)] ?? [];
}

const rangeOf = ({min, max, log}) => (log ? d3.scaleLog() : d3.scaleLinear()).domain([min, max]);

// predictAt returns the estimate of each modelled result at some values of the parameters, or null for one with no model here.
async function predictAt(whatIf, values) {
  const {inputs, models} = whatIf, inactive = inactiveAt(whatIf, values);
  const place = (input, k) => input.values ? input.places[input.values.indexOf(values[k])] ?? input.values.length : rangeOf(input)(values[k]);
  const point = inputs.map((input, k) => inactive.includes(k) ? input.rest : place(input, k));
  const features = [...point, ...inputs.flatMap(({embedding}, k) => embedding ? embedding[point[k]] ?? embedding[0].map(() => 0) : [])];
  for (const model of models) if (model) await factorise(model);
  return models.map(model => model && estimateAt(model, features));
}
