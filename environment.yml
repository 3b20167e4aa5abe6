# The conda route: `conda env create -f environment.yml`, activate it, and use the same make targets.
name: metric-free-fairness
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - cloudpickle>=3.0
  - filelock>=3.13
  - highspy>=1.11
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=7.7
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=7.4.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - narwhals>=2.0
  - nbconvert>=7.16
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1.5
  - pandas>=2.2.2
  - papermill>=2.6
  - pillow>=10
  - pyarrow>=17
  - scikit-learn>=1.6
  - scipy>=1.15
  - seaborn-base>=0.13
  - threadpoolctl>=3.1
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.7
  - pip
  - pip:
      - clevercsv>=0.8
      - -e .
