//! Expected values are from SciPy and statsmodels, unless a test says otherwise.

use crate::statistics::*;

const A: [f64; 8] = [3.1, 2.4, 3.9, 2.8, 3.3, 3.6, 2.2, 3.0];
const B: [f64; 8] = [2.9, 2.1, 3.2, 2.9, 2.7, 3.5, 1.6, 2.8];
const C: [f64; 5] = [1.0, 4.5, 2.5, 0.5, 2.0];

#[track_caller]
fn near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64) {
    let agrees = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(agrees, "{found:?} is not {expected:?}");
}

/// t, its degrees of freedom, two-tailed p, and the interval.
#[track_caller]
fn gives(estimate: Result<Estimate>, expected: [f64; 5]) {
    let (test, interval) = (estimate.unwrap().test(Tail::Both), estimate.unwrap().interval());
    near([test.t, test.freedom, test.p, interval.low, interval.high], expected, 1e-8);
}

fn of(values: &[f64]) -> Summary {
    Summary::of(values).unwrap()
}

fn table(mean: f64, deviation: f64, n: usize) -> Summary {
    Summary { mean, deviation, n }
}

#[test]
fn t_tests_and_their_intervals_agree_with_scipy() {
    gives(mean(&A), [14.9921676125, 7.0, 1.4102e-06, 2.5584134296, 3.5165865704]);
    gives(paired(&A, &B), [3.2646068152, 7.0, 0.0137764844, 0.0895955776, 0.5604044224]);
    gives(pooled(of(&A), of(&C)), [1.5745553654, 11.0, 0.1436619487, -0.372980173, 2.247980173]);
    let expected = [1.2925820854, 4.6865685125, 0.2562076974, -0.9650591062, 2.8400591062];
    gives(welch(of(&A), of(&C)), expected);
    near([table(0.0, 1000.0, 1_000_000).estimate().unwrap().interval().high], [1.95996636], 1e-7);
}

#[test]
fn riedl_and_youngs_table_gives_their_t_once_its_misprint_is_mended() {
    let (test, control) = (table(3.1976, 0.1741, 16), table(2.9912, 0.4587, 16));
    let good = pooled(test, control).unwrap().test(Tail::Greater);
    let by_welch = welch(test, control).unwrap().test(Tail::Greater);
    near([good.t, good.freedom, good.p, by_welch.p], [1.6827, 30.0, 0.0514, 0.0543], 5e-5);
    let poor = |control| {
        let test = pooled(table(1.1898, 0.1406, 16), table(control, 0.1802, 16));
        test.unwrap().test(Tail::Less)
    };
    near([poor(1.2969).t, poor(1.2969).p, poor(1.269).t], [-1.8743, 0.0353, -1.3861], 5e-5);
}

#[test]
fn a_small_gain_on_each_of_twenty_varied_items_is_found_only_by_pairing() {
    let a = Vec::from_iter((0..20).map(|item| f64::from(item * 37 % 100)));
    let b = Vec::from_iter(a.iter().enumerate().map(|(at, a)| a + 0.5 + (at % 3) as f64 / 4.0));
    assert!(paired(&b, &a).unwrap().test(Tail::Both).p < 1e-9);
    assert!(welch(of(&b), of(&a)).unwrap().test(Tail::Both).p > 0.9);
}

#[test]
fn clusters_of_one_size_give_the_t_test_of_their_means() {
    let expected = [10.0697567001, 3.0, 0.0020854803, 0.2222869872, 0.4277130128];
    gives(clustered_paired(&A, &B, &["a", "a", "b", "b", "c", "c", "d", "d"]), expected);
    let expected = [14.9921676125, 7.0, 1.4102e-06, 2.5584134296, 3.5165865704];
    gives(clustered_mean(&A, &[1, 2, 3, 4, 5, 6, 7, 8]), expected);
}

/// From NumPy, by leaving out each cluster in turn and from the eigenvalues of the full matrix.
#[test]
fn a_ratio_has_the_jackknifes_error_and_bell_and_mccaffreys_freedom() {
    let stories = [(410.0, 100.0), (95.0, 20.0), (1290.0, 300.0), (52.0, 15.0), (640.0, 130.0)];
    let loss = ratio(&stories.map(|(sum, weight)| Total { sum, weight })).unwrap();
    near([loss.value, loss.error, loss.freedom], [4.4017699115, 0.1845434161, 1.9814413597], 1e-9);
}

#[test]
fn effect_sizes_have_the_noncentral_t_interval() {
    let gives = |effect: Result<Effect>, expected| {
        let Effect { d, interval } = effect.unwrap();
        near([d, interval.low, interval.high], expected, 1e-6);
    };
    gives(cohens_d(of(&A), of(&C)), [0.89763467, -0.29772037, 2.0567058]);
    gives(paired_effect(&A, &B), [1.15421281, 0.21991075, 2.0433174]);
    let huge = cohens_d(table(3.1976, 0.1741, 16), table(1.1898, 0.1406, 16));
    gives(huge, [12.68840074, 9.41324635, 15.94821487]);
    let tiny = cohens_d(table(0.0, 1.0, 1_000_000), table(0.01, 1.0, 1_000_000));
    gives(tiny, [-0.01, -0.01277182, -0.00722817]);
}

#[test]
fn shares_have_the_exact_interval_even_at_none_and_all() {
    let ends = |interval: Result<Interval>| [interval.unwrap().low, interval.unwrap().high];
    near(ends(share(0, 20)), [0.0, 0.168433471], 1e-8);
    near(ends(share(1, 1000)), [0.0000253175, 0.0055589243], 1e-8);
    near(ends(share(19, 20)), [0.7512672372, 0.9987349105], 1e-8);
    near(ends(share(500_000, 1_000_000)), [0.4990195192, 0.5009804808], 1e-8);
    near(ends(clustered_share(&[Total { sum: 5.0, weight: 5.0 }; 20])), [0.831566529, 1.0], 1e-8);
    let alone = (0..20).map(|at| Total { sum: f64::from(at > 0), weight: 1.0 });
    near(ends(clustered_share(&Vec::from_iter(alone))), ends(share(19, 20)), 1e-8);
}

#[test]
fn holm_keeps_the_order_given_and_counts_a_test_that_has_no_p() {
    let adjusted = holm(&[Some(0.01), Some(0.04), Some(0.03), Some(0.005), None]);
    near([0, 1, 2, 3].map(|at| adjusted[at].unwrap()), [0.04, 0.09, 0.09, 0.025], 1e-12);
    assert_eq!(adjusted[4], None);
    assert_eq!(holm(&[Some(f64::NAN), Some(0.7)]), [None, Some(1.0)]);
}

#[test]
fn the_number_of_raters_agrees_with_statsmodels() {
    let needed = |d, power, alpha, tail| raters_needed(d, Design { power, alpha, tail });
    assert_eq!(needed(0.5, 0.8, 0.05, Tail::Both), Ok(64));
    assert_eq!(needed(-0.5949, 0.8, 0.05, Tail::Less), Ok(36));
    assert_eq!(needed(2.0, 0.95, 0.01, Tail::Both), Ok(11));
    assert_eq!(needed(0.02, 0.9, 0.05, Tail::Greater), Ok(42820));
    assert_eq!(needed(-0.5, 0.8, 0.05, Tail::Greater), Err(Undefined::NoEffect));
    assert_eq!(needed(0.5, 80.0, 0.05, Tail::Both), Err(Undefined::OutOfRange));
}

#[test]
fn data_that_settle_nothing_give_no_finding() {
    use Undefined::*;
    let why = |estimate: Result<Estimate>| estimate.unwrap_err();
    assert_eq!([mean(&[]), mean(&[1.0]), clustered_mean(&A, &[0; 8])].map(why), [TooFew; 3]);
    let wild = [mean(&[1.0, f64::NAN]), mean(&[1.0, f64::INFINITY]), mean(&[1e308, -1e308])];
    assert_eq!(wild.map(why), [NotFinite; 3]);
    assert_eq!([paired(&A, &C), clustered_mean(&A, &[1, 2])].map(why), [Unpaired; 2]);
    assert_eq!(why(welch(table(1.0, -1.0, 5), of(&A))), OutOfRange);
    assert_eq!([share(0, 0), share(3, 2)], [Err(TooFew), Err(OutOfRange)]);

    // Each of these differs from a constant by rounding alone.
    let shifted = A.map(|it| it + 0.1);
    let flat = [
        mean(&[0.1; 7]),
        mean(&[0.3, 0.1 + 0.2, 0.3]),
        paired(&shifted, &A),
        paired(&A.map(|it| it * 0.1 * 10.0), &A),
        clustered_paired(&shifted, &A, &[1, 1, 1, 2, 2, 3, 4, 4]),
        clustered_mean(&[0.1; 8], &[1, 1, 1, 2, 2, 3, 4, 4]),
        welch(of(&[4.0; 3]), of(&[1.0; 3])),
        pooled(of(&[4.0; 3]), of(&[1.0; 3])),
    ];
    assert_eq!(flat.map(why), [NoVariance; 8]);
}
