# The conda route: `conda env create -f environment.yml`, activate it, and use the same make targets.
name: metric-free-fairness
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13
  - filelock>=3.13
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=3.0
  - papermill>=2.6
  - pillow>=10
  - pyarrow>=17
  - scikit-learn>=1.6
  - scipy>=1.13
  - seaborn-base>=0.13
  - tqdm>=4.66
  - pip
  - pip:
      - clevercsv>=0.8
      - -e .
