"""The works that a methods paragraph may cite, by the words that cite them."""

DECAY = "Krogh and Hertz, 1992"
ESTIMATE = "Rögnvaldsson, 1998"
EVIDENCE = "MacKay, 1992"
SCHEDULE = "Vega et al., n.d."
RIDGE = "Hoerl et al., 1975"
CONFORMAL = "Lei et al., 2018"
PERIODIC = "Gorishniy et al., 2022"
DECOUPLED = "Loshchilov and Hutter, 2019"
WORKS = {
    PERIODIC: "Gorishniy, Y., Rubachev, I. and Babenko, A. (2022). On embeddings for numerical features in tabular "
    "deep learning. Advances in Neural Information Processing Systems 35. arXiv:2203.05556.",
    "Hagan and Menhaj, 1994": "Hagan, M. T. and Menhaj, M. B. (1994). Training feedforward networks with the "
    "Marquardt algorithm. IEEE Transactions on Neural Networks 5(6), 989–993.",
    RIDGE: "Hoerl, A. E., Kennard, R. W. and Baldwin, K. F. (1975). Ridge regression: some simulations. "
    "Communications in Statistics 4(2), 105–123.",
    "Igel and Hüsken, 2003": "Igel, C. and Hüsken, M. (2003). Empirical evaluation of the improved Rprop learning "
    "algorithms. Neurocomputing 50, 105–123.",
    "Kingma and Ba, 2015": "Kingma, D. P. and Ba, J. (2015). Adam: a method for stochastic optimization. "
    "International Conference on Learning Representations. arXiv:1412.6980.",
    DECAY: "Krogh, A. and Hertz, J. A. (1992). A simple weight decay can improve generalization. "
    "Advances in Neural Information Processing Systems 4, 950–957.",
    CONFORMAL: "Lei, J., G’Sell, M., Rinaldo, A., Tibshirani, R. J. and Wasserman, L. (2018). Distribution-free "
    "predictive inference for regression. Journal of the American Statistical Association 113(523), 1094–1111.",
    "Liu and Nocedal, 1989": "Liu, D. C. and Nocedal, J. (1989). On the limited memory BFGS method for large scale "
    "optimization. Mathematical Programming 45, 503–528.",
    DECOUPLED: "Loshchilov, I. and Hutter, F. (2019). Decoupled weight decay regularization. International "
    "Conference on Learning Representations. arXiv:1711.05101.",
    EVIDENCE: "MacKay, D. J. C. (1992). Bayesian interpolation. Neural Computation 4(3), 415–447.",
    "Riedmiller and Braun, 1993": "Riedmiller, M. and Braun, H. (1993). A direct adaptive method for faster "
    "backpropagation learning: the RPROP algorithm. IEEE International Conference on Neural Networks, 586–591.",
    ESTIMATE: "Rögnvaldsson, T. S. (1998). A simple trick for estimating the weight decay parameter. In Neural "
    "Networks: Tricks of the Trade, Lecture Notes in Computer Science 1524. Springer. doi:10.1007/3-540-49430-8_4.",
    "Rumelhart et al., 1986": "Rumelhart, D. E., Hinton, G. E. and Williams, R. J. (1986). Learning representations "
    "by back-propagating errors. Nature 323, 533–536.",
    SCHEDULE: "Vega, J. J., Carrillo Calvet, H. and Jiménez Andrade, J. L. (n.d.). Regularization methods vs large "
    "training sets. Presentation slides.",
}


def cited_in(text: str) -> list[str]:
    return [work for words, work in WORKS.items() if words in text]
