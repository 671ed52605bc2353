# The Danish paper's model, with torch-rnn's defaults. It took 4 hours on a GPU.
#   lexscale train bible/ --encoding latin-1 --out model --config conf/lstm-danish.yml
layers: 4
hidden: 512
embedding: 64
dropout: 0.5
batch: 50
context: 50
learning-rate: 0.002
decay: 0
beta1: 0.9
beta2: 0.999
clip: 5
steps: 60000
